#include "base/process/pattern.hpp"

#include <re2/re2.h>

#include <format>

#include "base/error.hpp"

namespace lockstep {

std::shared_ptr<const RE2> compile_pattern(const std::string& source, const std::string& pattern) {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  auto compiled = std::make_shared<const RE2>(pattern, options);
  if (compiled->ok()) return compiled;
  throw Error(
      ExitCode::usage,
      std::format("{} '{}' is not a regular expression: {}", source, pattern, compiled->error()),
      compiled->error_code() == RE2::ErrorBadPerlOp
          ? "There is no looking ahead or behind. To leave cases out, write --filter=-REGEX."
          : "Put a backslash before each of ()[]{}*+? that is meant literally.");
}

std::function<bool(const std::string&)> searcher_for(const std::string& source,
                                                     const std::string& pattern) {
  return [compiled = compile_pattern(source, pattern)](const std::string& name) {
    return RE2::PartialMatch(name, *compiled);
  };
}

}  // namespace lockstep

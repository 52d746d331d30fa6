#include "formats/pattern.hpp"

#include <fmt/core.h>

#include <regex>

#include "support/error.hpp"

namespace lockstep {

std::function<bool(const std::string&)> searcher_for(const std::string& source,
                                                     const std::string& pattern) {
  try {
    return [compiled = std::regex(pattern)](const std::string& name) {
      return std::regex_search(name, compiled);
    };
  } catch (const std::regex_error& error) {
    throw Error(
        ExitCode::usage,
        fmt::format("{} '{}' is not a regular expression: {}", source, pattern, error.what()),
        "Put a backslash before each of ()[]{}*+? that is meant literally.");
  }
}

}  // namespace lockstep

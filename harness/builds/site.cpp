#include "builds/site.hpp"

#include <sched.h>

#include <algorithm>

#include "builds/git.hpp"
#include "process/process.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// A login node may have many more than this process is let to use.
int usable_cpus() {
  cpu_set_t cpus{};
  return ::sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

}  // namespace

BuildSite::BuildSite(const std::string& area, EnvironmentChange environment)
    : draft_(area), environment_(std::move(environment)) {
  const auto set_default = [&](const std::string& name, const std::string& value) {
    const bool chosen = environment_.set.contains(name) || std::getenv(name.c_str()) != nullptr;
    if (!chosen) environment_.set[name] = value;
  };
  set_default("CMAKE_BUILD_PARALLEL_LEVEL", std::to_string(usable_cpus()));
  if (run_to_end({{"ccache", "--version"}, environment_.set}).succeeded) {
    set_default("CMAKE_C_COMPILER_LAUNCHER", "ccache");
    set_default("CMAKE_CXX_COMPILER_LAUNCHER", "ccache");
    // Each site has another folder, which must not make each compilation another one.
    set_default("CCACHE_BASEDIR", folder());
    set_default("CCACHE_NOHASHDIR", "1");
  }
  environment_.set["LOCKSTEP_CACHE"] = cache_folder();  // It may have been relative.
  std::ranges::copy(git_context_variables(), std::back_inserter(environment_.unset));
}

bool BuildSite::try_run(const std::vector<std::string>& arguments, const fs::path& directory) {
  std::vector<std::string> words(arguments.size());
  std::ranges::transform(arguments, words.begin(), shell_quote);
  const Outcome outcome = run_to_end(
      {arguments, environment_.set, directory.empty() ? folder() : directory, environment_.unset});
  log_ += "$ " + hide_secrets(join(words, " ")) + "\n" + outcome.output;
  return outcome.succeeded;
}

void BuildSite::run(const std::vector<std::string>& arguments, const fs::path& directory) {
  const std::size_t start = log_.size();
  if (try_run(arguments, directory)) return;
  throw StepFailed{"did not build" + quote_failure(log_.substr(log_.find('\n', start) + 1))};
}

void BuildSite::build_with_cmake(const fs::path& build, const fs::path& worker) {
  const std::string target = worker.filename();
  const Outcome help =
      run_to_end({{"cmake", "--build", build, "--target", "help"}, environment_.set});
  const bool has_target = std::ranges::any_of(split(help.output, '\n'), [&](const auto& line) {
    return line == "... " + target || line == target + ": phony";  // Make's way, and Ninja's.
  });
  run({"cmake", "--build", build, "--target", has_target ? target : "all"});
}

std::string quote_failure(const std::string& log) {
  constexpr std::size_t shown = 12;
  constexpr std::size_t widest = 240;
  std::vector<std::string> lines = split(log, '\n');
  // The first error is the cause, and what follows it in a parallel build is mostly noise.
  const auto first_error = std::ranges::find_if(lines, [](const std::string& line) {
    return std::ranges::any_of(
        std::array{"error:", "error #", "CMake Error", "undefined reference"},
        [&](const char* sign) { return line.find(sign) != std::string::npos; });
  });
  if (first_error != lines.end()) {
    lines.erase(lines.begin(), first_error);
    lines.resize(std::min(lines.size(), shown));
  }
  for (std::string& line : lines) {
    if (line.size() > widest) line = "..." + line.substr(line.size() - widest);
  }
  return quote_last_lines(join(lines, "\n"), shown);
}

}  // namespace lockstep

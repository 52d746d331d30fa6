#include "build/sandbox.hpp"

#include <sched.h>

#include <algorithm>

#include "base/process/process.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "build/git.hpp"
#include "build/libraries.hpp"
#include "build/recipe.hpp"
#include "store/locks.hpp"

namespace lockstep {
int usable_cpus() {
  cpu_set_t cpus{};
  return ::sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

BuildSandbox::BuildSandbox(const std::string& area, EnvironmentChange environment)
    : draft_(area), environment_(std::move(environment)) {
  set_default("CMAKE_BUILD_PARALLEL_LEVEL", std::to_string(usable_cpus()));
  // Each site has another folder, which must not make each compilation another one to ccache.
  set_default("CCACHE_BASEDIR", folder());
  set_default("CCACHE_NOHASHDIR", "1");
  environment_.set["CCACHE_NOINODECACHE"] =
      "1";  // Otherwise it would not read the headers, unseen.
  environment_.set[inside_build_variable] = "1";
  environment_.set["LOCKSTEP_CACHE"] = cache_folder();  // It may have been relative.
  std::ranges::copy(git_context_variables(), std::back_inserter(environment_.unset));
}

UsedFiles BuildSandbox::outside_files() const {
  UsedFiles used = trace_.files();
  used.read.insert(listed_inputs_.begin(), listed_inputs_.end());
  const std::string named = environment_.value("CCACHE_DIR");
  const fs::path compiler_cache = named.empty() ? folder() : fs::weakly_canonical(named);
  const auto is_cached = [&](const fs::path& file) {
    return is_in_cache(file) || is_inside(file, compiler_cache) ||
           file.string().contains("ccache/");
  };
  std::erase_if(used.read, [&](const fs::path& file) {
    return is_cached(file) || (used.run.contains(file) && belongs_to_system(file));
  });
  std::erase_if(used.written,
                [&](const fs::path& file) { return is_cached(file) || !fs::exists(file); });
  return used;
}

bool BuildSandbox::has_changed_meanwhile(const fs::path& file) const {
  std::error_code gone;
  const fs::file_time_type written = fs::last_write_time(file, gone);
  return written > trace_.start() && written <= fs::file_time_type::clock::now();
}

void BuildSandbox::set_default(const std::string& name, const std::string& value) {
  if (std::getenv(name.c_str()) == nullptr) environment_.set.emplace(name, value);
}

void BuildSandbox::configure_with_cmake(const fs::path& source, const fs::path& build,
                                        std::vector<std::string> options) {
  if (run_to_end({{"ccache", "--version"}, environment_.set}).succeeded) {
    set_default("CMAKE_C_COMPILER_LAUNCHER", "ccache");
    set_default("CMAKE_CXX_COMPILER_LAUNCHER", "ccache");
  }
  options.insert(options.begin(), {"cmake", "-S", source, "-B", build});
  run(options);
  // Kokkos's launcher swaps nvcc in for the compiler, which it would not find behind another.
  // Lockstep's own project sees to that target by target.
  if (cmake_cache_value(build, "CMAKE_PROJECT_NAME") != "Lockstep" &&
      !cmake_cache_value(build, "Kokkos_COMPILE_LAUNCHER").empty() &&
      !cmake_cache_value(build, "CMAKE_CXX_COMPILER_LAUNCHER").empty()) {
    run({"cmake", "-DCMAKE_CXX_COMPILER_LAUNCHER=", build});
  }
}

bool BuildSandbox::try_run(const std::vector<std::string>& arguments, const fs::path& directory) {
  std::vector<std::string> words(arguments.size());
  std::ranges::transform(arguments, words.begin(), shell_quote);
  Environment environment = trace_.settings(environment_.set);
  environment.insert(environment_.set.begin(), environment_.set.end());
  const Outcome outcome = run_to_end(
      {arguments, environment, directory.empty() ? folder() : directory, environment_.unset});
  log_ += hide_secrets("$ " + join(words, " ") + "\n" + outcome.output);
  return outcome.succeeded;
}

void BuildSandbox::run(const std::vector<std::string>& arguments, const fs::path& directory) {
  const std::size_t start = log_.size();
  if (try_run(arguments, directory)) return;
  throw BuildFailed{"did not build" + quote_failure(log_.substr(log_.find('\n', start) + 1))};
}

void BuildSandbox::build_with_cmake(const fs::path& build, const fs::path& worker) {
  const std::string target = worker.filename();
  const Outcome help =
      run_to_end({{"cmake", "--build", build, "--target", "help"}, environment_.set});
  const bool has_target = std::ranges::any_of(split(help.output, '\n'), [&](const auto& line) {
    return line == "... " + target ||
           line == target + ": phony";  // The first is Make's way, and the second Ninja's.
  });

  run({"cmake", "--build", build, "--target", has_target ? target : "all"});
  // A compiler that runs as a server reads them out of sight.
  listed_inputs_.merge(inputs_of(actions_behind(build / worker)));
}

void BuildSandbox::build_with_cmake(const fs::path& build, const CMakeProgram& program,
                                    bool everything) {
  std::vector<std::string> words = {"cmake", "--build", build};
  if (!program.configuration.empty())
    words.insert(words.end(), {"--config", program.configuration});
  if (everything) run(words);
  words.insert(words.end(), {"--target", program.target});
  run(words);
  listed_inputs_.merge(inputs_of(actions_behind(build / program.file)));
}

std::string quote_failure(const std::string& log) {
  constexpr std::size_t shown = 12;
  constexpr std::size_t widest = 240;
  std::vector<std::string> lines = split(log, '\n');
  // The first error is the cause, and what follows it in a parallel build is mostly noise.
  const auto first_error = std::ranges::find_if(lines, [](const std::string& line) {
    return std::ranges::any_of(
        std::array{"error:", "error #", "CMake Error", "undefined reference"},
        [&](const char* sign) { return line.contains(sign); });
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

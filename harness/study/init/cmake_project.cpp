#include "study/init/cmake_project.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/choice_inference.hpp"
#include "build/choices.hpp"
#include "build/recipe.hpp"
#include "store/locks.hpp"

namespace lockstep::init {
namespace {

void run_cmake(const std::vector<std::string>& arguments, const std::string& failure) {
  Command command{{"cmake"}};
  command.arguments.append_range(arguments);
  const Outcome outcome = run_to_end(command);
  if (!outcome.succeeded) throw Error(ExitCode::failed, failure + quote_failure(outcome.output));
}

/// CMake includes this once. It takes itself out of the cache first, so that the next time that the
/// folder is configured, the project is as it was, however this run ends.
std::string linking_script(const std::string& includes, const std::vector<std::string>& targets) {
  return std::format(R"(set(CMAKE_PROJECT_TOP_LEVEL_INCLUDES [==[{}]==] CACHE STRING "" FORCE)
if(NOT CMAKE_PROJECT_TOP_LEVEL_INCLUDES)
  unset(CMAKE_PROJECT_TOP_LEVEL_INCLUDES CACHE)
endif()
function(lockstep_link_for_trial)
  if(NOT TARGET Lockstep::worker)
    find_package(Lockstep REQUIRED GLOBAL HINTS [==[{}]==])
  endif()
  # It is only linked, so that no source has to be compiled again.
  add_library(lockstep_trial INTERFACE)
  target_link_libraries(lockstep_trial INTERFACE $<LINK_ONLY:Lockstep::worker>)
  set_property(TARGET {} APPEND PROPERTY LINK_LIBRARIES lockstep_trial)
endfunction()
cmake_language(DEFER CALL lockstep_link_for_trial)
)",
                     includes,
                     fs::read_symlink("/proc/self/exe").parent_path().parent_path().string(),
                     join(targets, " "));
}

}  // namespace

fs::path find_build_folder() {
  std::vector<std::string> found;
  for (const fs::path& parent : {fs::path("."), fs::path("build")}) {
    for (const fs::path& folder : folder_entries(parent)) {
      std::error_code hidden;
      if (fs::exists(folder / "CMakeCache.txt", hidden)) found.push_back(folder.lexically_normal());
    }
    if (!found.empty()) break;
  }
  if (found.size() == 1) return found.front();
  if (found.empty())
    throw Error(
        ExitCode::usage, "there is no CMake build folder here",
        "Configure and build the benchmarks first, or name the folder: lockstep init BUILD");
  throw Error(ExitCode::usage, "there are several build folders: " + join(found, ", "),
              "Name one: lockstep init BUILD");
}

std::vector<CMakeProgram> benchmark_targets(const fs::path& build) {
  ask_for_programs(build);
  run_cmake({build}, "CMake cannot configure " + build.string());
  std::vector<CMakeProgram> programs = programs_in(build);
  std::erase_if(programs, [](const CMakeProgram& each) {
    return !each.is_benchmark || (!each.configuration.empty() && each.configuration != "Release");
  });
  return programs;
}

void configure_release(const fs::path& worker, const fs::path& folder) {
  const ProjectTree project = project_of_program(worker, {}, ".");
  std::vector<std::string> arguments = {"-S", project.root / project.recipe.source_dir, "-B",
                                        folder};
  for (const auto& [name, value] : project.recipe.cmake_options)
    arguments.push_back(std::format("-D{}={}", name, expand(value, project.root)));
  arguments.emplace_back("-DCMAKE_BUILD_TYPE=Release");
  run_cmake(arguments, "CMake cannot configure a Release build");
}

void build_targets(const fs::path& build, const std::vector<std::string>& targets) {
  const auto host = reserve_host_for(HostUse::building);
  std::vector<std::string> arguments = {"--build", build,        "--config",
                                        "Release", "--parallel", std::to_string(usable_cpus()),
                                        "--target"};
  arguments.append_range(targets);
  run_cmake(arguments, join(targets, ", ") + " did not build");
}

void link_to_lockstep(const fs::path& build, const std::vector<std::string>& targets) {
  const fs::path script = fs::absolute(build / "CMakeFiles/lockstep-trial.cmake");
  const std::string includes =
      cmake_cache_value(fs::absolute(build), "CMAKE_PROJECT_TOP_LEVEL_INCLUDES");
  write_file(script, linking_script(includes, targets));
  run_cmake({std::format("-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={}{}{}", includes,
                         includes.empty() ? "" : ";", script.string()),
             build},
            "the benchmarks cannot be linked to Lockstep, as the gates would link them");
  build_targets(build, targets);
}

void unlink_from_lockstep(const fs::path& build, const std::vector<std::string>& targets) {
  run_cmake({build}, "CMake cannot configure " + build.string());
  build_targets(build, targets);
}

Properties chosen_options(const fs::path& worker) {
  const ProjectTree project = project_of_program(worker, {}, ".");
  const Choices choices = infer_choices(project, "HEAD", {});
  Properties options = choices.options;
  options.insert(choices.provided.begin(), choices.provided.end());
  for (auto& [name, value] : options) value = value_for_storing(name, value, project.repository);
  std::erase_if(options, [](const auto& option) {
    const auto& [name, value] = option;
    return value.empty() || value.starts_with('/') || value.contains("{home}") ||
           value.contains("{checkout}") || is_withheld(value) || name == "CMAKE_GENERATOR" ||
           name == "LOCKSTEP_AGAINST" || (name == "CMAKE_BUILD_TYPE" && value == "Release") ||
           (name.starts_with("CMAKE_") && value == "-O3 -DNDEBUG");
  });
  return options;
}

}  // namespace lockstep::init

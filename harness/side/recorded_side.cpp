#include "side/recorded_side.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/elf.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "build/dependencies.hpp"
#include "build/libraries.hpp"
#include "build/recipe.hpp"
#include "model/dates.hpp"
#include "side/project_files.hpp"

namespace lockstep {
namespace {

std::string portable(const std::string& value, const ProjectTree& project) {
  return project.repository ? with_checkout(value, project.root) : value;
}

/// Gives the change time, as a copy or an unpacked archive may keep an older file's own.
bool is_untouched_since(const fs::path& file, const std::string& time) {
  struct stat status {};
  return ::stat(file.c_str(), &status) == 0 && format_time(status.st_ctime) < time;
}

/// The result is empty if there is none.
std::string difference_from(const Baseline& baseline, const CommitTree& tree,
                            const Fingerprint& rebuilt) {
  // Other hardware is another system, in which nothing was upgraded.
  const bool is_same_machine = baseline.run.fingerprint.hardware == rebuilt.hardware;
  for (const Difference& change :
       differences(baseline.run.fingerprint.software, rebuilt.software)) {
    if (!baseline.run.fingerprint.software.contains(change.name) &&
        (change.name == "kokkos.version" || change.name == "compiler"))
      continue;  // The worker did not tell.
    if (change.name.starts_with("kokkos.") || (change.name == "compiler" && is_same_machine)) {
      return std::format("has {} '{}', but the baseline has '{}'", change.name, change.new_value,
                         change.old_value);
    }
  }
  for (const auto& [name, stored] : baseline.recipe.cmake_options) {
    const std::string value = is_withheld(stored) ? tree.option(name) : "";
    if (!is_withheld(stored) || is_withheld(value) || matches_withheld(stored, value)) continue;
    return std::format("has another value of {}, which the baseline does not hold", name);
  }
  if (!baseline.identity) return "";
  const std::vector<std::string> changed =
      changed_dependencies(baseline.identity->dependencies, tree.dependencies());
  return changed.empty() ? "" : "differs in " + join(changed, " and ");
}

}  // namespace

void require_up_to_date(const fs::path& program, const std::vector<BuildAction>& actions,
                        const ProjectTree& project) {
  if (const auto changed = changed_since_built(actions, project.root)) {
    throw Error(
        ExitCode::failed,
        std::format("{} is older than {}, so it is not of the sources that are checked out",
                    program.string(), changed->string()),
        "Build it, and try again. The target lockstep-workers builds every gate's program.");
  }
}

void require_up_to_date(const UsedFiles& used, const ProjectTree& project) {
  std::vector<fs::path> binaries;
  for (const auto& [name, file] : project_files(used, project)) {
    if (is_elf(file)) binaries.push_back(file);
  }
  // A program's steps hold those of its libraries, and each reading of a build takes time.
  std::ranges::stable_partition(
      binaries, [](const fs::path& file) { return !file.filename().string().contains(".so"); });
  std::set<fs::path> covered;
  for (const fs::path& file : binaries) {
    if (covered.contains(file)) continue;
    const std::vector<BuildAction> actions = actions_behind(file);
    require_up_to_date(file, actions, project);
    for (const BuildAction& action : actions) covered.insert(action.output);
  }
}

SideIdentity identify(const Side& probed, const ProjectTree& project, const std::string& commit,
                      const UsedFiles& used) {
  const LaunchSpec& side = probed.launch;
  SideIdentity identity;
  for (const auto& [name, value] : side.environment) {
    identity.settings[name] = value_for_storing(name, portable(value, project), project.repository);
  }
  if (side.is_command() && commit.empty()) return identity;

  const std::vector<BuildAction> actions = actions_behind(side.worker);
  if (!commit.empty()) require_up_to_date(side.worker, actions, project);
  const UsedFiles others = without_linked(used, probed);
  if (!commit.empty()) require_up_to_date(others, project);
  for (const auto& [name, file] : project_files(others, project)) {
    if (!side.is_command() || !is_elf(file)) identity.files[name] = digest_of_file(file);
  }
  if (commit.empty()) return identity;
  // Only CMake keeps an account of a build. Any other has to be made once more, to see.
  identity.dependencies =
      actions.empty() ? CommitTree(project, {commit, project.recipe, {}, Submodules::as_here},
                                   {side.options.may_build})
                            .dependencies()
                      : dependencies_among(inputs_of(actions), project.repository.value(),
                                           project.build_folder);
  return identity;
}

UsedFiles without_linked(UsedFiles used, const Side& probed) {
  if (probed.launch.is_command()) return used;
  const fs::path worker = fs::canonical(probed.launch.worker);
  used.read.erase(worker);
  for (const auto& [name, path] : own_libraries(worker, settings_of(probed.launch))) {
    used.read.erase(fs::canonical(path));
  }
  return used;
}

Environment recorded_settings(const Baseline& baseline, const Properties& today,
                              const Properties& own, const ProjectTree& project) {
  if (!baseline.identity) return today;
  Environment settings = own;
  for (const auto& [name, stored] : baseline.identity->settings) {
    if (own.contains(name)) continue;
    const std::string value = EnvironmentChange{today, {}, {}}.value(name);
    if (!is_withheld(stored)) {
      settings[name] = expand(stored, project.root);
    } else if (matches_withheld(stored, portable(value, project))) {
      settings[name] = value;
    } else {
      throw Error(
          ExitCode::failed,
          std::format("the baseline was recorded with another value of {}, which it does not hold",
                      name),
          std::format("Give that value with --a-env {}=VALUE, or record again.", name));
    }
  }
  return settings;
}

bool are_as_recorded(const Environment& own, const Baseline& baseline) {
  const Environment recorded = baseline.identity.value_or(SideIdentity()).settings;
  return std::ranges::all_of(own, [&](const auto& setting) {
    const auto stored = recorded.find(setting.first);
    return stored != recorded.end() &&
           (stored->second == setting.second || matches_withheld(stored->second, setting.second));
  });
}

BuildRequest recorded_request(const Baseline& baseline, const ProjectTree& project) {
  BuildRequest order{baseline.commit, baseline.recipe};
  if (is_withheld(order.recipe.command)) {
    throw Error(
        ExitCode::failed, "the baseline's build command has a secret, which it does not hold",
        "Give the command with --build. One that names the secret as $NAME is stored whole.");
  }
  for (const auto& [name, stored] : baseline.recipe.cmake_options) {
    if (!is_withheld(stored)) continue;
    const auto today = project.recipe.cmake_options.find(name);
    const bool fits =
        today != project.recipe.cmake_options.end() && matches_withheld(stored, today->second);
    if (fits && !baseline.identity && is_plain_value(today->second)) {
      throw Error(ExitCode::failed,
                  "the baseline took " + name + " for a secret, and lacks its value",
                  "Record it again.");
    }
    order.recipe.cmake_options.erase(name);  // The commit's default may be it.
    if (fits) order.recipe.cmake_options[name] = today->second;
  }
  if (!baseline.identity) return order;
  for (const auto& [name, content] : baseline.identity->dependencies) {
    const fs::path file =
        fs::path(name.substr(std::min(name.size(), untracked_mark.size()))).lexically_normal();
    if (name.starts_with(untracked_mark) && is_inside(project.root / file, project.root))
      order.untracked[file] = content;
  }
  return order;
}

std::optional<fs::path> changed_since_recorded(const Baseline& baseline, const UsedFiles& used,
                                               const ProjectTree& project, bool can_rebuild) {
  const Properties recorded = baseline.identity.value_or(SideIdentity()).files;
  const bool goes_by_age = !baseline.identity || !can_rebuild;
  for (const auto& [name, file] : project_files(used, project)) {
    std::error_code gone;
    if (!recorded.contains(name) && fs::is_empty(file, gone)) continue;  // It may have been a lock.
    const bool is_as_it_was =
        recorded.contains(name)
            ? recorded.at(name) == digest_of_file(file)
            : goes_by_age && is_untouched_since(file, baseline.recorded.front());
    if (!is_as_it_was) return file;
  }
  return std::nullopt;
}

void require_recorded_build(const Baseline& baseline, const CommitTree& tree,
                            const Fingerprint& rebuilt) {
  const std::string difference = difference_from(baseline, tree, rebuilt);
  if (difference.empty()) return;
  tree.forget();
  throw Error(
      ExitCode::failed, "the rebuild is not the baseline's build: it " + difference,
      "Put back what was recorded, or keep the cache that has the baseline's worker. If the "
      "change is meant, record again.");
}

Properties toolchain_of(const Fingerprint& print) {
  Properties toolchain;
  for (const auto& [name, value] : print.software) {
    if (name.starts_with("compiler") || name.starts_with("kokkos.") || name == "mpi" ||
        name == "cuda.toolkit") {
      toolchain[name] = value;
    }
  }
  return toolchain;
}

std::optional<std::string> rebuild_obstacle(const Baseline& baseline) {
  if (baseline.commit.empty()) return "it was not built from a git commit";
  if (baseline.dirty) return "it was built with uncommitted changes";
  if (!baseline.recipe.empty()) return std::nullopt;
  if (baseline.worker_name.empty()) return "no --build says how to build the program";
  return "it is not in a CMake build folder, and no --build was given";
}

bool has_only_figures(const Baseline& baseline, const BuildFlags& hints) {
  return baseline.worker_name.empty() && baseline.recipe.empty() && hints.command.empty();
}

}  // namespace lockstep

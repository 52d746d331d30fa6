#include "side/setups.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "base/process/pattern.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/project.hpp"
#include "model/quantities.hpp"
#include "side/kinds.hpp"
#include "side/separation.hpp"
#include "side/sources.hpp"

namespace lockstep {
namespace {

/// A case's name starts with its folder. Each source of the primitives is a kernel of its own, and
/// spells the name's next part out.
std::string kernel_of(const std::string& name) {
  const std::vector<std::string> parts = split(name, '/');
  if (parts.size() < 2 || !fs::is_directory(own_project() / "kernels" / parts[0])) return "";
  if (parts[0] != "primitives") return parts[0];
  for (const fs::path& source : folder_entries(own_project() / "kernels" / parts[0])) {
    if (source.extension() == ".cpp" &&
        read_file(source).value_or("").contains(">(\"" + parts[1] + '"'))
      return source.stem();
  }
  return parts[0];
}

/// A case's name starts with its kernel's folder. So a filter that starts with a folder's name, and
/// has no alternative outside brackets, needs that folder alone. The result is empty for any other.
std::string builtin_benchmarks_matching(const std::string& filter) {
  static const auto names_folder =
      searcher_for("a filter", R"(^\^?\w+/(([^|?*{(]|\([^()]*\))([^|()]|\([^()]*\))*)?$)");
  if (!names_folder(filter)) return "";
  const std::string folder = replace_all(filter.substr(0, filter.find('/')), "^", "");
  return folder != "common" && fs::is_directory(own_project() / "kernels" / folder) ? folder : "";
}

ProjectBuild project_of(const Setup& setup, const std::string& filter) {
  ProjectBuild project{{},          setup.worker,     setup.preset, setup.compiler,
                       setup.cmake, modules_of(setup)};
  if (setup.compiler.contains('/')) {
    project.compiler = resolve_path(setup.compiler, setup.folder);
  }
  if (setup.project.empty()) {
    const std::string kernels = builtin_benchmarks_matching(filter);
    if (!kernels.empty()) project.options.emplace("LOCKSTEP_KERNELS", kernels);
    return project;
  }
  project.source = resolve_path(setup.project, setup.folder);
  if (!fs::exists(project.source / "CMakeLists.txt")) {
    throw Error(ExitCode::usage,
                "the project " + project.source.string() + " has no CMakeLists.txt");
  }
  if (setup.worker.empty() || fs::path(setup.worker).is_absolute()) {
    throw Error(ExitCode::usage, "it is not clear where the project's build leaves the worker",
                "Give worker its path within the build folder, such as bin/bench.");
  }
  if (!setup.command.empty() && !setup.command.contains("{worker}")) {
    throw Error(ExitCode::usage, "the command does not run what the project builds",
                "Name that program in it as {worker}.");
  }
  return project;
}

/// Throws if a worker takes nothing from the setup's folder of libraries.
void require_use_of_libraries(const Setup& setup, const Side& probed) {
  if (setup.libraries.empty() || !setup.command.empty() || probed.kind == nullptr) return;
  const fs::path folder = fs::weakly_canonical(resolve_path(setup.libraries, setup.folder));
  if (std::ranges::any_of(probed.library_paths, [&](const auto& library) {
        return is_inside(fs::weakly_canonical(fs::path(library.second).parent_path()), folder);
      })) {
    return;
  }
  throw Error(ExitCode::failed,
              std::format("{} loads no library from {}", setup.name, folder.string()),
              "Check the folder. An RPATH would go before it.");
}

Setup in_checkout(Setup setup, const fs::path& checkout) {
  for (const auto& [key, value] : setup.values()) setup.set(key, expand(value, checkout));
  setup.folder = checkout;
  return setup;
}

}  // namespace

std::string builtin_benchmarks_for(const std::vector<std::string>& cases) {
  std::set<std::string> kernels;
  for (const std::string& name : cases) kernels.insert(kernel_of(name));
  return kernels.contains("") ? "" : join({kernels.begin(), kernels.end()}, ";");
}

const EnvironmentChange& modules_of(const Setup& setup) {
  static std::map<std::string, EnvironmentChange> loaded;
  if (!loaded.contains(setup.modules)) {
    loaded[setup.modules] = load_modules(parse_words("modules", setup.modules));
  }
  return loaded.at(setup.modules);
}

KokkosSource kokkos_of(const Setup& setup, const BuildPolicy& policy) {
  if (setup.kokkos.empty()) return {};
  return find_kokkos(setup.kokkos, setup.folder, policy);
}

Side side_from(const FromSetup& source, const SideSpec& spec) {
  const Setup& setup = source.setup;
  const LaunchSpec launch = launch_of_setup(setup, spec.launch.options);
  Build build;
  if (setup.is_built()) {
    // Under --resources-only the filter names GPU kernels, which says nothing of what to build.
    const ProjectBuild project =
        project_of(setup, spec.use.resources_only ? "" : spec.use.selection.filter);
    const BuildPolicy policy{launch.options.may_build};
    build = obtain_build(project_job(project, source.kokkos, policy), policy);
    if (build.state != Build::State::built) throw BuildError(build, build.problem);
  }
  Side side = build.worker ? start_kept(launch, *build.worker, spec.use) : start(launch, spec.use);
  require_use_of_libraries(setup, side);
  side.build = std::move(build);
  return side;
}

Side side_from(const FromRevision& source, const SideSpec& spec) {
  BuildRequest request{source.commit, {source.build_command, "", "", {}}, modules_of(source.setup)};
  request.notes_sources = true;
  const auto tree =
      std::make_shared<CommitTree>(ProjectTree{source.repository, {}, source.repository.root(), {}},
                                   request, BuildPolicy{spec.launch.options.may_build});
  const Setup setup = in_checkout(source.setup, tree->build().checkout);
  Side side = start(launch_of_setup(setup, spec.launch.options), spec.use);
  require_use_of_libraries(setup, side);
  if (source.is_checked && side.kind != nullptr) {
    OtherTree users{
        .own_folder = tree->build().checkout,
        .next_step = "Name the program and its libraries by relative paths, or from {checkout}."};
    users.to_own.add(source.repository.root(), users.own_folder);
    // Only code counts, since the user may pin an input to their own tree on purpose.
    UsedFiles used = files_of(side, spec.use.selection);
    std::erase_if(used.read, [&](const fs::path& file) {
      return !used.run.contains(file) && !is_inside(file, users.own_folder);
    });
    require_separate(side.launch, used, users);
  }
  side.build = tree->build();
  side.tree = tree;
  return side;
}

bool can_build_in_parts(const SideSpec& spec) {
  const auto* source = std::get_if<FromSetup>(&spec.source);
  return source != nullptr && !source->kokkos.identity.empty() && source->setup.project.empty() &&
         !source->setup.cmake.contains("LOCKSTEP_KERNELS") && !spec.use.resources_only;
}

LaunchSpec launch_of_setup(const Setup& setup, const LaunchOptions& options) {
  EnvironmentChange environment = modules_of(setup);
  for (const auto& [name, value] : setup.cmake) learn_secret_setting(name, value);
  for (const auto& [name, value] : setup.env) {
    learn_secret_setting(name, value);
    environment.set[name] = value;
    if (!value.empty()) continue;
    environment.set.erase(name);
    environment.unset.push_back(name);
  }
  if (!setup.launch.empty()) environment.set["LOCKSTEP_GPU_LAUNCH"] = setup.launch;
  if (!setup.libraries.empty()) {
    const std::string others = environment.value("LD_LIBRARY_PATH");
    environment.set["LD_LIBRARY_PATH"] =
        resolve_path(setup.libraries, setup.folder).string() + (others.empty() ? "" : ":") + others;
  }

  LaunchSpec side{setup.name,
                  resolve_path(setup.worker, setup.folder),
                  parse_words("launcher", setup.launcher),
                  environment.set,
                  {},
                  environment.unset};
  for (const auto& setting : modules_of(setup).set) {
    if (!setup.env.contains(setting.first)) side.from_modules.insert(setting.first);
  }
  side.options = options;
  side.command = setup.command;
  if (side.is_command()) side.directory = setup.folder;
  std::ranges::copy(parse_words("container", setup.container), std::back_inserter(side.launcher));
  return side;
}

void require_use_of_options(const std::vector<std::pair<Setup, Build>>& builds) {
  for (const auto& each : builds) {
    for (const std::string& option : each.second.unused_options) {
      const auto uses_it = [&](const std::pair<Setup, Build>& other) {
        return other.first.cmake.contains(option) &&
               !std::ranges::contains(other.second.unused_options, option);
      };
      if (!each.first.cmake.contains(option) || std::ranges::any_of(builds, uses_it)) continue;
      throw Error(ExitCode::usage, "CMake made no use of " + option,
                  "Check its spelling, or leave it out.");
    }
  }
}

Notes unused_option_warnings(const Setup& setup, const Build& build) {
  Notes warnings;
  warnings.reserve(build.unused_options.size());
  for (const std::string& option : build.unused_options) {
    warnings.push_back(
        warning(std::format("for {}, CMake made no use of {}.", setup.name, option)));
  }
  return warnings;
}

}  // namespace lockstep

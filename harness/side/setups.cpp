#include "side/setups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/process/pattern.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "model/quantities.hpp"

namespace lockstep {
namespace {

/// A case's name starts with its kernel's folder. So a filter that starts with a folder's name, and
/// has no alternative outside brackets, needs that folder alone. Empty for any other.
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
  if (setup.compiler.find('/') != std::string::npos) {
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
  if (!setup.command.empty() && setup.command.find("{worker}") == std::string::npos) {
    throw Error(ExitCode::usage, "the command does not run what the project builds",
                "Name that program in it as {worker}.");
  }
  return project;
}

}  // namespace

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

PreparedSide prepare_side(const Setup& setup, const KokkosSource& kokkos,
                          const LaunchOptions& options, const std::string& filter) {
  PreparedSide prepared{{}, side_for(setup, resolve_path(setup.worker, setup.folder), options)};
  prepared.build.state = Build::State::built;
  if (!setup.is_built()) return prepared;

  const BuildPolicy policy{options.may_build};
  prepared.build = obtain_build(project_job(project_of(setup, filter), kokkos, policy), policy);
  if (const auto& kept = prepared.build.worker) {
    prepared.side.worker = kept->executable;
    prepared.side.library_folder = kept->library_folder;
  }
  return prepared;
}

LaunchSpec side_for(const Setup& setup, const fs::path& worker, const LaunchOptions& options) {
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

  LaunchSpec side{setup.name,      worker, parse_words("launcher", setup.launcher),
                  environment.set, {},     environment.unset};
  for (const auto& setting : modules_of(setup).set) {
    if (!setup.env.contains(setting.first)) side.from_modules.insert(setting.first);
  }
  side.options = options;
  side.command = setup.command;
  if (side.is_command()) side.directory = setup.folder;
  std::ranges::copy(parse_words("container", setup.container), std::back_inserter(side.launcher));
  return side;
}

Side probe_kept(const LaunchSpec& side, const std::optional<KeptWorker>& kept) {
  Side probed = probe(side);
  if (const auto stray = kept ? stray_library(*kept, probed.library_paths) : std::nullopt) {
    throw Error(ExitCode::failed,
                fmt::format("{} loads {} instead of its own copy", side.name, stray->string()),
                "Give that library a SONAME, or link it statically.");
  }
  return probed;
}

void require_use_of_options(const std::vector<std::pair<Setup, Build>>& builds) {
  for (const auto& each : builds) {
    for (const std::string& option : each.second.unused_options) {
      const auto uses_it = [&](const std::pair<Setup, Build>& other) {
        return other.first.cmake.contains(option) &&
               std::ranges::count(other.second.unused_options, option) == 0;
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
        warning(fmt::format("for {}, CMake made no use of {}.", setup.name, option)));
  }
  return warnings;
}

void require_use_of_libraries(const Setup& setup, const Side& probed) {
  if (setup.libraries.empty() || !setup.command.empty()) return;
  const fs::path folder = fs::weakly_canonical(resolve_path(setup.libraries, setup.folder));
  if (std::ranges::any_of(probed.library_paths, [&](const auto& library) {
        return is_inside(fs::weakly_canonical(fs::path(library.second).parent_path()), folder);
      })) {
    return;
  }
  throw Error(ExitCode::failed,
              fmt::format("{} loads no library from {}", setup.name, folder.string()),
              "Check the folder. An RPATH would go before it.");
}

}  // namespace lockstep

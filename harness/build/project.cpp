#include "build/project.hpp"

#include <re2/re2.h>

#include <format>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/process/console.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/choices.hpp"
#include "build/digests.hpp"
#include "build/layouts.hpp"
#include "build/recipe.hpp"
#include "build/toolchain.hpp"

namespace lockstep {
namespace {

constexpr const char* own_worker = "bin/lockstep-kernels";

/// `source` is empty for Lockstep's own, of which only a part is installed.
std::string digest_now(const fs::path& source) {
  if (!source.empty()) return digest_of_project(source);
  std::string digests;
  for (const char* file : {"CMakeLists.txt", "CMakePresets.json"}) {
    digests += read_file(own_project() / file).value_or("");
  }
  for (const char* folder : {"cmake", "harness", "kernels"}) {
    digests += digest_of_project(own_project() / folder);
  }
  return digest(digests);
}

std::string digest_at_start(const fs::path& source) {
  static std::map<fs::path, std::string> known;
  if (!known.contains(source)) known[source] = digest_now(source);
  return known.at(source);
}

/// Otherwise an edit during a long run would be blamed on whichever Kokkos was built next.
void require_unchanged(const fs::path& source) {
  if (digest_now(source) == digest_at_start(source)) return;
  throw Error(ExitCode::usage,
              (source.empty() ? own_project() : source).string() + " has changed during this run",
              "Run the same command again, and leave the sources alone meanwhile.");
}

Properties options_of(const ProjectBuild& project, const KokkosSource& kokkos) {
  Properties options;
  std::vector<std::string> for_kokkos;
  for (const auto& [name, value] : project.options) {
    if (!name.starts_with("Kokkos_ENABLE_") && !name.starts_with("Kokkos_ARCH_")) {
      options[name] = value;
    } else if (kokkos.installed) {
      throw BuildFailed{std::format("cannot have {} set, as its Kokkos is already built", name)};
    } else {
      for_kokkos.push_back(std::format("-D{}={}", name, value));
    }
  }
  if (!for_kokkos.empty()) {
    for_kokkos.push_back(options["LOCKSTEP_KOKKOS_OPTIONS"]);
    options["LOCKSTEP_KOKKOS_OPTIONS"] = join(for_kokkos, ";");
  }
  if (!project.compiler.empty()) options["CMAKE_CXX_COMPILER"] = project.compiler;
  return options;
}

void configure(BuildSandbox& sandbox, const fs::path& source, const std::string& preset,
               const Properties& options, const fs::path& build) {
  std::vector<std::string> words = {preset.empty() ? "-DCMAKE_BUILD_TYPE=Release"
                                                   : "--preset=" + preset};
  for (const auto& [name, value] : options) words.push_back(std::format("-D{}={}", name, value));
  sandbox.configure_with_cmake(source, build, words);
}

/// A project's own preset builds the project. Lockstep's of that name says which Kokkos it gets,
/// unless the project's does. Returns the preset for the project, which need not have one.
std::string choose_kokkos_by_preset(const ProjectBuild& project, Properties& options) {
  if (project.preset.empty()) return "";
  const std::optional<Properties> theirs = preset_variables(project.source, project.preset);
  const std::optional<Properties> ours = preset_variables(own_project(), project.preset);
  if (!theirs && !ours) return project.preset;  // CMake will say what it has.
  for (const auto& [name, value] : theirs.value_or(Properties())) {
    if (name.starts_with("LOCKSTEP_KOKKOS") || name == "CMAKE_CXX_COMPILER")
      options.emplace(name, value);
  }
  for (const auto& [name, value] : ours.value_or(Properties())) {
    const bool builds_kokkos =
        name.starts_with("LOCKSTEP_KOKKOS") && options.contains("LOCKSTEP_KOKKOS");
    if (builds_kokkos || (!theirs && name.starts_with("CMAKE_"))) options.emplace(name, value);
  }
  return theirs ? project.preset : "";
}

/// The user's project knows nothing of Lockstep's ways to get Kokkos, so it is handed an install.
void hand_over_kokkos(BuildSandbox& sandbox, Properties& options) {
  Properties for_kokkos;
  for (const auto& [name, value] : options) {
    if (name.starts_with("LOCKSTEP_KOKKOS") || name.starts_with("CMAKE_CXX_") ||
        name == "Kokkos_DIR") {
      for_kokkos[name] = value;
    }
  }
  if (!for_kokkos.contains("LOCKSTEP_KOKKOS")) return;
  const fs::path build = sandbox.folder() / "kokkos-only";
  configure(sandbox, own_project() / "cmake/kokkos-only", "", for_kokkos, build);
  std::erase_if(options,
                [](const auto& each) { return each.first.starts_with("LOCKSTEP_KOKKOS"); });
  options["Kokkos_DIR"] = read_file(build / "kokkos-dir.txt").value_or("");
  announce("  its Kokkos has " + read_file(build / "kokkos-devices.txt").value_or(""));
}

/// Gives those of the user's options that CMake warned of. A misspelt one would measure as `same`.
std::vector<std::string> unused_options(const std::string& log, const Properties& options) {
  std::vector<std::string> unused;
  const std::size_t warning = log.find("Manually-specified variables were not used");
  for (const auto& option : options) {
    if (log.find("\n    " + option.first + "\n", warning) != std::string::npos) {
      unused.push_back(option.first);
    }
  }
  return unused;
}

void build_project(const ProjectBuild& project, const KokkosSource& kokkos, BuildSandbox& sandbox,
                   BuildRecord& record) {
  Properties options = options_of(project, kokkos);
  for (const auto& [name, value] : kokkos.provide(sandbox)) options[name] = value;
  const bool builds_kokkos = options.contains("LOCKSTEP_KOKKOS") && !kokkos.installed;
  if (builds_kokkos && project.source.empty())
    options["LOCKSTEP_KOKKOS_LINK"] = sandbox.folder() / "kokkos-install";
  const fs::path build = sandbox.folder() / "build";
  const fs::path worker = build / (project.source.empty() ? own_worker : project.worker);
  if (project.source.empty()) {
    options.insert({{"LOCKSTEP_BUILD_COMMAND", "OFF"}, {"LOCKSTEP_BUILD_TESTS", "OFF"}});
    configure(sandbox, own_project(), project.preset.empty() ? "default" : project.preset, options,
              build);
  } else {
    const std::string preset = choose_kokkos_by_preset(project, options);
    hand_over_kokkos(sandbox, options);
    configure(sandbox, project.source, preset, options, build);
  }
  record.unused_options = unused_options(sandbox.log(), project.options);
  if (!kokkos.identity.empty() && !unused_options(sandbox.log(), {{"Kokkos_DIR", ""}}).empty()) {
    throw BuildFailed{"cannot be given another Kokkos, as it never calls find_package(Kokkos)"};
  }
  sandbox.build_with_cmake(build, worker);
  if (!fs::is_regular_file(worker)) throw BuildFailed{"made no " + project.worker};

  record.worker_id = keep_worker(worker, project.modules.set,
                                 layouts_of(worker, project.modules.set), KeptFor::build)
                         .id;
  record.worker_name = worker.filename();
}

}  // namespace

fs::path own_project() {
  const fs::path installed =
      fs::read_symlink("/proc/self/exe").parent_path() / installation::project;
  for (const fs::path& folder : {installed, fs::path(installation::source_folder)}) {
    if (fs::exists(folder / "kernels/CMakeLists.txt")) return fs::canonical(folder);
  }
  throw Error(ExitCode::failed,
              "the source of Lockstep's kernels is not in " + installed.lexically_normal().string(),
              "Install Lockstep whole, with cmake --install.");
}

BuildJob project_job(const ProjectBuild& project, const KokkosSource& kokkos,
                     const BuildPolicy& policy) {
  const bool own = project.source.empty();
  std::vector<std::string> choices = {project.preset, project.compiler};
  for (const auto& [name, value] : project.options) choices.push_back(name + "=" += value);
  std::erase(choices, "");
  const auto compiler = project.options.find("CMAKE_CXX_COMPILER");

  BuildJob job;
  job.description = fs::path(own ? own_worker : project.worker).filename();
  if (!kokkos.description.empty()) job.description += " with Kokkos " + kokkos.description;
  if (!choices.empty()) job.description += " (" + join(choices, ", ") + ")";
  job.inputs = {own ? "" : digest_at_start(project.source),
                own || !kokkos.identity.empty() ? digest_at_start({}) : "",

                project.worker,
                project.preset,
                kokkos.identity,
                identify_toolchain(project.compiler.empty() && compiler != project.options.end()
                                       ? compiler->second
                                       : project.compiler,
                                   project.modules, policy)};
  job.inputs.append_range(choices);
  job.environment = project.modules;
  job.build = [project, kokkos](BuildSandbox& sandbox, BuildRecord& record) {
    require_unchanged(project.source);
    build_project(project, kokkos, sandbox, record);
    require_unchanged(project.source);
  };
  return job;
}

}  // namespace lockstep

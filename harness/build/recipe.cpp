#include "build/recipe.hpp"

#include <map>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/secret_spans.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/withheld.hpp"

namespace lockstep {
namespace {

struct CMakeCacheEntry {
  std::string type;
  std::string value;
};

struct CMakeBuild {
  fs::path folder;
  std::map<std::string, CMakeCacheEntry> entries;

  std::string value(const std::string& name) const {
    return entries.contains(name) ? entries.at(name).value : "";
  }
};

std::optional<CMakeBuild> cmake_build_above(const fs::path& worker) {
  for (fs::path folder = worker.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const auto cache = read_file(folder / "CMakeCache.txt");
    if (!cache) continue;
    CMakeBuild build{folder, {}};
    for (const std::string& line : split(*cache, '\n')) {  // NAME:TYPE=VALUE
      const std::size_t equals = line.find('=');
      const std::size_t colon = line.rfind(':', equals);
      if (line.starts_with("//") || line.starts_with('#') || equals == std::string::npos ||
          colon == std::string::npos) {
        continue;
      }
      build.entries[line.substr(0, colon)] = {line.substr(colon + 1, equals - colon - 1),
                                              line.substr(equals + 1)};
    }
    return build;
  }
  return std::nullopt;
}

/// Whether a cache entry is a choice that shapes the build, and not something that CMake found.
bool is_choice(const CMakeBuild& build, const std::string& name, const CMakeCacheEntry& entry) {
  static const auto has_no_bearing = searcher_for(
      "an option", "^CMAKE_(INSTALL_|EXPORT_|COLOR_|VERBOSE_|MAKE_PROGRAM)|^CMAKE_.*_LAUNCHER$");
  static const auto is_found = searcher_for(
      "an option",
      "^(MPI|OpenMP|CUDA|Boost|PKG_CONFIG|pkgcfg|BLAS|LAPACK|CTEST|CPACK|CVS|COVERAGE|DART)");
  if (entry.type == "INTERNAL" || entry.type == "STATIC" || entry.value.ends_with("-NOTFOUND") ||
      has_no_bearing(name)) {
    return false;
  }
  const bool is_advanced = build.value(name + "-ADVANCED") == "1";
  if (name.starts_with("CMAKE_")) {
    std::string config = "_" + build.value("CMAKE_BUILD_TYPE");
    for (char& c : config) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    const bool tells = name.ends_with("_COMPILER") || name.ends_with("_FLAGS") ||
                       name.ends_with("_FLAGS" + config) || name == "CMAKE_TOOLCHAIN_FILE";
    // Flags that are left out would be taken from the environment.
    return name == "CMAKE_CXX_FLAGS" || (!entry.value.empty() && (tells || !is_advanced));
  }
  if (name.starts_with("FETCHCONTENT_")) {
    return name.starts_with("FETCHCONTENT_SOURCE_DIR_") && !entry.value.empty();
  }
  if (!is_advanced || name == "MPI_CXX_COMPILER") return true;
  const bool is_system_path = entry.value.starts_with("/usr/") ||
                              entry.value.starts_with("/bin/") || entry.value.starts_with("/lib/");
  return !is_found(name) && !is_system_path && !entry.value.empty();
}

Properties choices_of(const CMakeBuild& build, const fs::path& root) {
  Properties options = {{"CMAKE_GENERATOR", build.value("CMAKE_GENERATOR")}};
  for (const auto& [name, entry] : build.entries) {
    if (!is_choice(build, name, entry)) continue;
    options[name] = entry.value;
    if (secrecy_of_name(name) != Secrecy::maybe) learn_secret_setting(name, entry.value);
  }
  for (const std::string& option : split(build.value("LOCKSTEP_REBUILD_OPTIONS"), ';')) {
    options[option.substr(0, option.find('='))] = option.substr(option.find('=') + 1);
  }
  // A fresh build makes its own files. A path into the sources means the other commit's.
  if (build.folder != root) {
    std::erase_if(options,
                  [&](const auto& option) { return is_inside(option.second, build.folder); });
  }
  for (auto& [name, value] : options) {
    value = value == root.string() ? "{checkout}"
                                   : replace_all(value, root.string() + "/", "{checkout}/");
  }
  return options;
}

}  // namespace

ProjectTree project_of_program(const fs::path& worker, const BuildFlags& hints,
                               const fs::path& fallback) {
  if (worker.empty()) {
    const std::optional<Repository> here = Repository::holding({"."});
    return {here, {hints.command, "", "", {}}, here ? here->root() : fs::path(), {}};
  }
  const fs::path program = fs::weakly_canonical(fs::absolute(worker));
  const auto build = cmake_build_above(program);
  const fs::path source = build ? fs::weakly_canonical(build->value("CMAKE_HOME_DIRECTORY")) : "";
  ProjectTree project{Repository::holding({source, program.parent_path(), fallback, "."}),
                      {},
                      {},
                      build ? build->folder : fs::path(),
                      program};
  if (!project.repository) {
    std::error_code no_home;
    const bool is_home =
        fs::equivalent(".", environment_value("HOME"), no_home) || fs::current_path() == "/";
    project.root = build || is_home ? source : fs::current_path();
    return project;
  }
  project.root = project.repository->root();
  const fs::path& root = project.root;

  if (!hints.command.empty()) {
    if (hints.worker.empty() && !is_inside(program, root)) {
      throw Error(ExitCode::usage, "it is not clear where --build leaves the worker",
                  "Name its path within the checkout with --worker.");
    }
    project.recipe.command = hints.command;
    project.recipe.worker =
        hints.worker.empty() ? program.lexically_relative(root).string() : hints.worker;
  } else if (build && is_inside(source, root)) {
    project.recipe = {"", program.lexically_relative(build->folder),
                      source.lexically_relative(root), choices_of(*build, root)};
  }
  return project;
}

std::optional<fs::path> cmake_build_folder(const fs::path& file) {
  const auto build = cmake_build_above(fs::weakly_canonical(fs::absolute(file)));
  return build ? std::optional(build->folder) : std::nullopt;
}

std::string cmake_cache_value(const fs::path& build_folder, const std::string& name) {
  const auto build = cmake_build_above(build_folder / "CMakeCache.txt");
  return build ? build->value(name) : "";
}

Recipe for_storing(const ProjectTree& project) {
  Recipe recipe = project.recipe;
  recipe.command = without_home(hide_secrets(recipe.command));
  for (auto& [name, value] : recipe.cmake_options)
    value = value_for_storing(name, value, project.repository);
  return recipe;
}

std::string expand(const std::string& value, const fs::path& checkout) {
  return replace_all(replace_all(value, "{checkout}", checkout.string()), "{home}",
                     environment_value("HOME"));
}

}  // namespace lockstep

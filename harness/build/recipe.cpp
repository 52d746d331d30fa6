#include "build/recipe.hpp"

#include <map>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/secret_spans.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/link_command.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

constexpr std::string_view withheld_start = "(hidden";

std::string check_of(const std::string& value) {
  return std::string(withheld_start) + " " + digest(value).substr(12) + ")";
}

bool is_public(const std::string& name, const std::string& value,
               const std::optional<Repository>& repository) {
  static const auto is_number_or_path =
      searcher_for("a value", R"(^([-+.0-9e]+$|/|\.+/|\{checkout\}))");
  if (is_plain_value(value)) return true;
  if (hide_secrets(value) != value) return false;
  const bool says_how_to_build = name.starts_with("CMAKE_") || name.starts_with("LOCKSTEP_");
  if (secrecy_of_name(name) == Secrecy::none &&
      (says_how_to_build || is_performance_setting(name) || is_search_path(name) ||
       is_number_or_path(value))) {
    return true;
  }
  return repository && repository->ask({"grep", "--quiet", "-IF", "-e", value, "HEAD"});
}

/// The same commit gets the same build from all these entries, whoever has set them. What CMake
/// finds on any machine is left out.
bool shapes_the_build(const CMakeCache& build, const std::string& name,
                      const CMakeCache::Entry& entry) {
  static const auto is_found = searcher_for(
      "an option",
      "^(MPI|OpenMP|CUDA|Boost|PKG_CONFIG|pkgcfg|BLAS|LAPACK|CTEST|CPACK|CVS|COVERAGE|DART)");
  if (!build.can_be_chosen(name)) return false;
  const bool is_advanced = build.value(name + "-ADVANCED") == "1";
  if (name.starts_with("CMAKE_")) {
    std::string config = "_" + build.value("CMAKE_BUILD_TYPE");
    for (char& c : config) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    const bool tells = name.ends_with("_COMPILER") || name.ends_with("_FLAGS") ||
                       name.ends_with("_FLAGS" + config) ||
                       (config == "_" && name.contains("_FLAGS_") &&
                        build.entries.contains("CMAKE_CONFIGURATION_TYPES")) ||
                       name == "CMAKE_TOOLCHAIN_FILE";
    // Flags that are left out would be taken from the environment.
    return name == "CMAKE_CXX_FLAGS" || (!entry.value.empty() && (tells || !is_advanced));
  }

  if (!is_advanced || name == "MPI_CXX_COMPILER") return true;
  const bool is_system_path = entry.value.starts_with("/usr/") ||
                              entry.value.starts_with("/bin/") || entry.value.starts_with("/lib/");
  return !is_found(name) && !is_system_path && !entry.value.empty();
}

Properties recipe_options(const CMakeCache& build, const fs::path& root) {
  Properties options = {{"CMAKE_GENERATOR", build.value("CMAKE_GENERATOR")}};
  for (const auto& [name, entry] : build.entries) {
    if (!shapes_the_build(build, name, entry)) continue;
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
  for (auto& [name, value] : options) value = with_checkout(value, root);
  return options;
}

}  // namespace

std::string value_for_storing(const std::string& name, const std::string& value,
                              const std::optional<Repository>& repository) {
  if (is_public(name, value, repository)) return without_home(value);
  return secrecy_of_name(name) == Secrecy::surely ? std::string(hidden_mark) : check_of(value);
}

bool is_withheld(const std::string& stored) {
  return stored.contains(withheld_start);
}

bool matches_withheld(const std::string& stored, const std::string& value) {
  return stored == check_of(value) || stored == hidden_mark ||
         stored == without_home(hide_secrets(value));
}

std::string without_home(const std::string& value) {
  const fs::path home = environment_value("HOME");
  return home.has_relative_path() ? replace_all(value, (home / "").string(), "{home}/") : value;
}

ProjectTree project_of_program(const fs::path& worker, const BuildFlags& hints,
                               const fs::path& fallback) {
  if (worker.empty()) {
    const std::optional<Repository> here = Repository::holding({"."});
    return {here, {hints.command, "", "", {}}, here ? here->root() : fs::path(), {}};
  }
  const fs::path program = fs::weakly_canonical(fs::absolute(worker));
  const std::optional<fs::path> folder = build_folder_for(program);
  const std::optional<CMakeCache> build =
      folder ? std::optional(CMakeCache(*folder)) : std::nullopt;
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
    project.recipe = {"", name_of_program(program, build->folder, root),
                      source.lexically_relative(root), recipe_options(*build, root)};
  }
  return project;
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

std::string with_checkout(const std::string& value, const fs::path& root) {
  return value == root.string() ? "{checkout}"
                                : replace_all(value, root.string() + "/", "{checkout}/");
}

std::string name_of_program(const fs::path& program, const fs::path& build, const fs::path& root) {
  return is_inside(program, build) ? program.lexically_relative(build).string()
                                   : with_checkout(program, root);
}

}  // namespace lockstep

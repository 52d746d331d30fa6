#include "build/choice_inference.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <vector>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "build/link_command.hpp"
#include "build/toolchain.hpp"
#include "store/cache.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// This holds what the inference adds to the noted commands. It names the entries of today's cache
/// and holds none of their values, since it is kept in a cache that must have no secret.
struct Inferred {
  std::string preset;
  std::vector<std::string> initial_caches;
  std::set<std::string> provided;
  std::set<std::string> options;
  Properties flags;  ///< For each entry of flags, this is the part that the project adds itself.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Inferred, preset, initial_caches, provided, options,
                                                flags)

/// CMake starts each of these entries with the variable's value.
const Properties& variables_of_flags() {
  static const Properties variables = {
      {"CMAKE_C_FLAGS", "CFLAGS"},       {"CMAKE_CXX_FLAGS", "CXXFLAGS"},
      {"CMAKE_CUDA_FLAGS", "CUDAFLAGS"}, {"CMAKE_HIP_FLAGS", "HIPFLAGS"},
      {"CMAKE_Fortran_FLAGS", "FFLAGS"}, {"CMAKE_EXE_LINKER_FLAGS", "LDFLAGS"}};
  return variables;
}

/// Gives the flags less a part of them, which may stand before the rest, after it, or around it.
/// Gives nothing if they lack that part.
std::optional<std::string> flags_without(const std::string& flags, const std::string& part) {
  const std::string all = " " + join(split(flags, ' '), " ") + " ";
  const std::string own = " " + join(split(part, ' '), " ") + " ";
  if (trim(own).empty()) return trim(all);
  if (all.contains(own)) {
    std::string rest = all;
    while (rest.contains(own)) rest = replace_all(rest, own, " ");
    return trim(rest);
  }
  for (std::size_t end = 1; end < own.size() && own.size() < all.size(); ++end) {
    if (own[end] == ' ' && all.starts_with(own.substr(0, end + 1)) &&
        all.ends_with(own.substr(end)))
      return trim(all.substr(end, all.size() - own.size()));
  }
  return std::nullopt;
}

Choices choices_with(const Inferred& inferred, Choices choices, const CMakeCache& today,
                     const fs::path& root) {
  if (!inferred.preset.empty()) choices.preset = inferred.preset;
  std::ranges::copy(inferred.initial_caches, std::back_inserter(choices.initial_caches));
  for (const std::string& name : inferred.provided)
    choices.provided[name] = with_checkout(today.value(name), root);
  for (const std::string& name : inferred.options)
    choices.options[name] = with_checkout(today.value(name), root);
  for (const auto& [name, projects_part] : inferred.flags) {
    choices.flags[variables_of_flags().at(name)] =
        with_checkout(flags_without(today.value(name), projects_part).value_or(""), root);
  }
  choices.options["CMAKE_GENERATOR"] = today.value("CMAKE_GENERATOR");
  for (const std::string& option : split(today.value("LOCKSTEP_REBUILD_OPTIONS"), ';')) {
    choices.options[option.substr(0, option.find('='))] =
        with_checkout(option.substr(option.find('=') + 1), root);
  }
  return choices;
}

std::vector<std::string> git_names(const ProjectTree& project, std::vector<std::string> arguments,
                                   bool only_cmake_files) {
  if (only_cmake_files)
    arguments.insert(arguments.end(), {"--", "*CMakeLists.txt", "*.cmake", "*Presets.json"});
  return split(run_git(project.root, arguments).output, '\0');
}

std::string key_of(const ProjectTree& project, const std::vector<std::string>& changed,
                   const BuildPolicy& policy) {
  std::string text = join(changed, "\n") + identify_toolchain("", {}, policy);
  for (const char* file : {"CMakeCache.txt", "CMakeFiles/lockstep-configure"})
    text += digest_of_file(project.build_folder / file);
  for (const std::string& name : git_names(project, {"ls-files", "-z"}, true))
    text += digest_of_file(project.root / name);
  return digest(text);
}

class Inference {
 public:
  Inference(const ProjectTree& project, const CMakeCache& today, Choices noted,
            std::vector<std::string> changed)
      : project_(project),
        today_(today),
        noted_(std::move(noted)),
        changed_(std::move(changed)),
        tree_(PrivateTree::make(sandbox_, project.repository.value(),
                                project.repository->require_commit("HEAD"), Submodules::as_here,
                                project.build_folder, neighbours_of(project))) {
    copy_uncommitted_files();
  }

  Inferred run() {
    find_providers();
    for (const auto& [name, entry] : today_.entries) {
      // Only a user sets an entry that no one has declared. The others spare a run of CMake.
      const bool is_likely = name.ends_with("_COMPILER") && name.starts_with("CMAKE_");
      const bool is_likely_unnoted = entry.type == "UNINITIALIZED" ||
                                     name == "CMAKE_TOOLCHAIN_FILE" ||
                                     (name == "CMAKE_BUILD_TYPE" && !entry.value.empty());
      if ((is_likely || (is_likely_unnoted && !noted_.is_complete)) && today_.can_be_chosen(name) &&
          !noted_.options.contains(name) && !inferred_.provided.contains(name)) {
        inferred_.options.insert(name);
      }
    }
    constexpr int max_passes = 8;
    configure_copy();
    for (int pass = 1; add_differences(pass >= max_passes - 1) && pass < max_passes; ++pass)
      configure_copy();
    if (failure_) throw BuildFailed{*failure_};
    require_same_flags();
    drop_what_the_change_sets();
    return inferred_;
  }

 private:
  /// CMake may write into the sources, so it gets a copy and not the user's own.
  void copy_uncommitted_files() const {
    constexpr std::uintmax_t largest_source = 1U << 20U;
    std::set<fs::path> files;
    for (const std::string& name :
         git_names(project_, {"diff", "--name-only", "--no-renames", "-z", "HEAD"}, false))
      files.insert(project_.root / name);
    files.insert(project_.root / project_.recipe.source_dir / "CMakeUserPresets.json");
    std::error_code ignored;
    for (const std::string& name :
         git_names(project_, {"ls-files", "--others", "--exclude-standard", "-z"}, false)) {
      if (fs::file_size(project_.root / name, ignored) < largest_source &&
          (project_.build_folder == project_.root || !cmake_build_folder(project_.root / name)))
        files.insert(project_.root / name);
    }
    for (const BuildAction& action : actions_behind(project_.program)) {
      if (action.kind != BuildAction::Kind::link)
        files.insert(action.inputs.begin(), action.inputs.end());
    }
    const bool is_in_source = project_.build_folder == project_.root;
    for (const fs::path& file : files) {
      const bool is_generated = is_in_source ? std::ranges::contains(file, "CMakeFiles") ||
                                                   file.filename() == "CMakeCache.txt"
                                             : is_inside(file, project_.build_folder);
      if (!is_inside(file, project_.root) || is_generated || is_in_cache(file) ||
          fs::is_directory(file))
        continue;
      const fs::path copy = tree_.mirror_of(file.lexically_normal()).value();
      if (!is_inside(fs::weakly_canonical(copy.parent_path()) / "file", tree_.checkout())) continue;
      fs::remove(copy, ignored);
      fs::create_directories(copy.parent_path(), ignored);
      fs::copy_file(file, copy, ignored);
    }
  }

  bool is_todays(const std::string& name, const std::string& value) const {
    const std::string own = today_.value(name);
    const std::string led_back = replace_all(
        replace_all(value, tree_.build_folder().string(), project_.build_folder.string()),
        tree_.checkout().string(), project_.root.string());
    std::error_code is_no_file;
    return is_same_choice(name, own, led_back) || tree_.map().translate(own) == value ||
           (own.starts_with('/') && fs::equivalent(own, value, is_no_file));
  }

  bool are_todays(const Properties& values) const {
    return !values.empty() && std::ranges::all_of(values, [&](const auto& each) {
      return today_.entries.contains(each.first) && is_todays(each.first, each.second);
    });
  }

  /// Gives the entries that a file sets, if it may be an initial cache.
  static Properties entries_set_by(const fs::path& file) {
    static const RE2 entry(
        R"re((?im)^\s*set\s*\(\s*(\w+)\s+(?:"([^"$]*)"|([^\s"$]+))\s+CACHE\b)re");
    static const RE2 action(R"((?im)^\s*(execute_process|file|add_\w+|find_\w+)\s*\()");
    const std::string text = read_file(file).value_or("");
    Properties entries;
    re2::StringPiece rest(text);
    for (std::string name, quoted, bare; RE2::FindAndConsume(&rest, entry, &name, &quoted, &bare);)
      entries[name] = quoted + bare;
    return RE2::PartialMatch(text, action) ? Properties() : entries;
  }

  /// Of a preset's environment, only flags reach the cache, where the project may add to them.
  Properties entries_of_preset(const fs::path& source, const std::string& preset) const {
    Properties entries = preset_variables(source, preset).value_or(Properties());
    for (const auto& [name, variable] : variables_of_flags()) {
      const auto given = entries.find("ENV{" + variable + "}");
      if (given != entries.end() && today_.entries.contains(name) &&
          flags_without(today_.value(name), given->second))
        entries.emplace(name, today_.value(name));
    }
    std::erase_if(entries, [](const auto& each) { return each.first.starts_with("ENV{"); });
    return entries;
  }

  /// A preset or an initial cache leaves no trace but its values. It is taken for the user's if the
  /// change touches it, and today's cache has all that it sets.
  void find_providers() {
    const fs::path source = tree_.checkout() / project_.recipe.source_dir;
    const auto take = [&](const Properties& values) {
      for (const auto& each : values) inferred_.provided.insert(each.first);
    };
    for (const std::string& file : noted_.initial_caches)
      take(entries_set_by(expand(file, project_.root)));
    if (!noted_.preset.empty()) take(entries_of_preset(source, noted_.preset));
    if (noted_.is_complete) return;

    std::set<fs::path> included;
    for (const BuildAction& action : actions_behind(project_.program))
      included.insert(action.inputs.begin(), action.inputs.end());
    for (const std::string& name : changed_) {
      const Properties values = name.ends_with(".cmake") && !included.contains(project_.root / name)
                                    ? entries_set_by(project_.root / name)
                                    : Properties();
      if (!are_todays(values) || std::ranges::contains(noted_.initial_caches, "{checkout}/" + name))
        continue;
      inferred_.initial_caches.push_back("{checkout}/" + name);
      take(values);
    }
    if (!noted_.preset.empty() || std::ranges::none_of(changed_, [](const std::string& name) {
          return name.ends_with("Presets.json");
        }))
      return;
    Properties fullest;
    for (const std::string& preset : preset_names(source)) {
      const Properties values = entries_of_preset(source, preset);
      if (values.size() <= fullest.size() || !are_todays(values)) continue;
      fullest = values;
      inferred_.preset = preset;
    }
    take(fullest);
  }

  /// Configures the copy from an empty cache, with the choices so far.
  void configure_copy() {
    Choices choices = choices_with(inferred_, noted_, today_, project_.root);
    // What today's build has downloaded is not downloaded again.
    for (const fs::path& folder : folder_entries(today_.value("FETCHCONTENT_BASE_DIR"))) {
      std::string name = folder.filename();
      if (!name.ends_with("-src")) continue;
      std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
      const fs::path copy = sandbox_.folder() / "fetched" / folder.filename();
      fs::create_directories(copy.parent_path());
      if (!fs::exists(copy))
        fs::copy(folder, copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
      choices.options.emplace("FETCHCONTENT_SOURCE_DIR_" + name.substr(0, name.rfind('-')), copy);
    }
    for (const auto& [name, variable] : variables_of_flags())
      sandbox_.set_variable(variable, environment_value(variable.c_str()));
    fs::remove(tree_.build_folder() / "CMakeCache.txt");
    failure_.reset();
    try {
      configure(sandbox_, tree_, project_.root, project_.recipe.source_dir, choices);
    } catch (const BuildFailed& failure) {
      failure_ = "does not configure" +
                 failure.what.substr(std::min(failure.what.find('\n'), failure.what.size()));
    }
  }

  /// Gives what the project or its toolchain file adds to an entry of flags, if today's has that
  /// too. The variable may have had another value when today's build was configured.
  std::optional<std::string> projects_flags(const std::string& name, const CMakeCache& copy) const {
    if (!variables_of_flags().contains(name)) return std::nullopt;
    const std::string given = environment_value(variables_of_flags().at(name).c_str());
    const std::string own = flags_without(copy.value(name), given).value_or(copy.value(name));
    // Where all commands are known, only the variable can have brought the rest.
    if (own.empty() && !noted_.is_complete) return std::nullopt;
    return flags_without(today_.value(name), own) ? std::optional(own) : std::nullopt;
  }

  /// Takes the entries that the copy has otherwise for choices, and says whether there were any. An
  /// entry that it lacks may come with one of those, so these wait until no other is left.
  bool add_differences(bool takes_all) {
    const CMakeCache copy(tree_.build_folder());
    const std::string downloads = today_.value("FETCHCONTENT_BASE_DIR");
    std::set<std::string> different;
    std::set<std::string> lacking;
    for (const auto& [name, entry] : today_.entries) {
      if (!today_.can_be_chosen(name) || settled_.contains(name) ||
          (!downloads.empty() && entry.value.starts_with(downloads)))
        continue;
      if (!copy.entries.contains(name)) {
        if (!inferred_.options.contains(name)) lacking.insert(name);
      } else if (!is_todays(name, copy.value(name))) {
        different.insert(name);
      }
    }
    if (different.empty() || takes_all) different.merge(lacking);

    for (const std::string& name : different) {
      const std::optional<std::string> own = projects_flags(name, copy);
      if (inferred_.options.erase(name) > 0) {
        settled_.insert(name);  // The project overrides it, as with the date.
      } else if (own && !inferred_.flags.contains(name)) {
        inferred_.flags[name] = *own;
      } else {
        inferred_.flags.erase(name);
        inferred_.options.insert(name);
      }
    }
    return !different.empty();
  }

  /// A project may also read the environment, which leaves no entry in the cache.
  void require_same_flags() const {
    std::vector<fs::path> objects;
    for (const BuildAction& action : actions_behind(project_.program)) {
      if (action.kind == BuildAction::Kind::compile)
        objects.push_back(action.output.lexically_relative(project_.build_folder));
    }
    if (objects.empty()) return;
    const fs::path manifest = find_link_command(project_.program).value().manifest;
    const auto without_stamps = [](std::vector<std::string> flags) {
      std::erase_if(flags, [](const std::string& flag) {
        return flag.starts_with("-D") && is_version_stamp(flag.substr(2, flag.find('=') - 2));
      });
      return flags;
    };
    const auto copied = compile_flags(tree_.build_folder(), manifest, objects);
    for (const auto& [object, all] : compile_flags(project_.build_folder, manifest, objects)) {
      const std::vector<std::string> own = without_stamps(all);
      const std::vector<std::string> other = without_stamps(copied.at(object));
      // The name of an object whose source lies outside the project holds that source's path.
      if (own == other || other.empty()) continue;
      const auto [first, second] = std::ranges::mismatch(own, other);
      throw BuildFailed{std::format("compiles {} with {}, where today's build has {}",
                                    object.stem().string(),
                                    second == other.end() ? "no further flag" : *second,
                                    first == own.end() ? "none" : *first)};
    }
  }

  /// An entry may have differed only because another did, from which the project derives it. That
  /// matters where the change touches the entry, so each of those is tried without.
  void drop_what_the_change_sets() {
    std::string text;
    for (const std::string& name : changed_) text += read_file(project_.root / name).value_or("");
    for (const std::string& name : std::set(inferred_.options)) {
      if (!RE2::PartialMatch(
              text, R"((?i:set|option|find_\w+)\s*\(\s*)" + RE2::QuoteMeta(name) + R"(\s)"))
        continue;
      inferred_.options.erase(name);
      configure_copy();
      const CMakeCache copy(tree_.build_folder());
      if (failure_ || !copy.entries.contains(name) || !is_todays(name, copy.value(name)))
        inferred_.options.insert(name);
    }
  }

  const ProjectTree& project_;
  const CMakeCache& today_;
  Choices noted_;
  std::vector<std::string>
      changed_;  ///< These CMake files differ between the commit and today's tree.
  BuildSandbox sandbox_{"drafts", {}};
  PrivateTree tree_;
  Inferred inferred_;
  std::set<std::string> settled_;
  std::optional<std::string> failure_;
};

}  // namespace

Choices infer_choices(const ProjectTree& project, const std::string& commit,
                      const BuildPolicy& policy) {
  const CMakeCache today(project.build_folder);
  const Choices noted = noted_choices(today, project.root);
  const std::vector<std::string> changed =
      git_names(project, {"diff", "--name-only", "-z", commit}, true);
  const fs::path memo = cache_folder() / "choices" / key_of(project, changed, policy);

  const auto known = nlohmann::json::parse(read_file(memo).value_or(""), nullptr, false);
  if (known.is_object()) return choices_with(known.get<Inferred>(), noted, today, project.root);
  if (!policy.allowed) {
    throw Error(ExitCode::failed, "the old side is not in the cache, and --no-build is set",
                "Run the same command with --build-only where there are compilers.");
  }
  const auto host = reserve_host_for(HostUse::building);
  show_status("finding out how " + project.build_folder.string() + " was configured");
  try {
    const Inferred inferred = Inference(project, today, noted, changed).run();
    write_to_cache(memo, nlohmann::json(inferred).dump());
    return choices_with(inferred, noted, today, project.root);
  } catch (const BuildFailed& failure) {
    throw Error(
        ExitCode::failed,
        std::format("it is not clear how {} was configured: a copy of today's sources {}",
                    project.build_folder.string(), failure.what),
        "Configure it afresh in this environment, or say how to build a checkout with --build.");
  }
}

}  // namespace lockstep

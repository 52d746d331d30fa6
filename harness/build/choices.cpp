#include "build/choices.hpp"

#include <fnmatch.h>
#include <re2/re2.h>

#include <algorithm>
#include <format>
#include <span>

#include "base/process/pattern.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/link_command.hpp"
#include "build/recipe.hpp"

namespace lockstep {
namespace {

/// One that this machine lacks is left for the fresh build to find.
bool is_missing_path(const std::string& value) {
  std::error_code hidden;
  return value.starts_with('/') && value.find_first_of("; ") == std::string::npos &&
         !fs::exists(value, hidden);
}

bool names_output_folder(const std::string& name, const std::string& value) {
  return value.starts_with('/') &&
         (name.contains("_OUTPUT_DIRECTORY") || name.ends_with("_OUTPUT_PATH"));
}

/// The old build must not replace today's programs, wherever those go.
fs::path output_folder(const fs::path& users, const PrivateTree& tree) {
  const fs::path real = fs::weakly_canonical(users);
  return tree.map().counterpart(real).value_or(tree.sandbox() / "output" / real.filename());
}

/// What is set in ccmake or cmake-gui is on no command line.
bool shows_its_options(std::span<const std::string> command) {
  return !command.empty() && !command.front().ends_with("-gui") &&
         !fs::path(command.front()).filename().string().contains("ccmake");
}

/// `command` is one run of CMake, and `folder` is where its user was.
void add_command(Choices& choices, std::span<const std::string> command, const fs::path& folder,
                 const fs::path& root) {
  if (!shows_its_options(command)) choices.is_complete = false;
  for (std::size_t i = 1; i < command.size(); ++i) {
    // CMake takes -DVALUE, -D VALUE, --flag=VALUE and --flag VALUE.
    const auto value_of = [&](const std::string& flag) -> std::optional<std::string> {
      if (command[i] == flag) return i + 1 < command.size() ? command[++i] : "";
      if (!command[i].starts_with(flag)) return std::nullopt;
      return command[i].substr(flag.size() + (command[i][flag.size()] == '=' ? 1 : 0));
    };
    if (const auto option = value_of("-D")) {
      choices.options[option->substr(0, option->find_first_of(":="))] =
          option->substr(option->find('=') + 1);
    } else if (const auto pattern = value_of("-U")) {
      std::erase_if(choices.options, [&](const auto& each) {
        return ::fnmatch(pattern->c_str(), each.first.c_str(), 0) == 0;
      });
    } else if (const auto toolchain = value_of("--toolchain")) {
      choices.options["CMAKE_TOOLCHAIN_FILE"] = *toolchain;
    } else if (const auto preset = value_of("--preset")) {
      choices.preset = *preset;
    } else if (const auto file = value_of("-C")) {
      const std::string path = with_checkout(fs::weakly_canonical(folder / *file), root);
      if (!fs::is_regular_file(folder / *file)) {
        choices.is_complete = false;
      } else if (!std::ranges::contains(choices.initial_caches, path)) {
        choices.initial_caches.push_back(path);
      }
    }
  }
}

}  // namespace

void configure(BuildSandbox& sandbox, const PrivateTree& tree, const fs::path& users_root,
               const fs::path& source, const Choices& choices) {
  const TreeMap map = tree.map();
  const auto translated = [&](const std::string& value) {
    return map.translate(expand(value, users_root));
  };
  Properties options = choices.options;
  std::vector<std::string> words;
  if (!choices.preset.empty() && preset_variables(tree.checkout() / source, choices.preset)) {
    words.push_back("--preset=" + choices.preset);
  } else if (!choices.preset.empty()) {
    options.insert(choices.provided.begin(), choices.provided.end());
  }
  const std::string generator = options["CMAKE_GENERATOR"];
  options.erase("CMAKE_GENERATOR");
  if (!generator.empty() &&
      sandbox.try_run({generator.starts_with("Ninja") ? "ninja" : "make", "--version"}))
    words.insert(words.end(), {"-G", generator});

  // An initial cache may read the options, and does not replace them unless it forces its own.
  for (const auto& [name, given] : options) {
    const std::string value = names_output_folder(name, expand(given, users_root))
                                  ? output_folder(expand(given, users_root), tree).string()
                                  : translated(given);
    if (!is_missing_path(value)) words.push_back(std::format("-D{}={}", name, value));
  }
  for (const std::string& file : choices.initial_caches)
    words.insert(words.end(), {"-C", translated(file)});
  for (const auto& [name, value] : choices.flags) sandbox.set_variable(name, translated(value));
  ask_for_programs(tree.build_folder());
  sandbox.configure_with_cmake(tree.checkout() / source, tree.build_folder(), words);
}

std::string describe(const Choices& choices, const std::optional<Repository>& repository) {
  const auto shown = [&](const std::string& name, const std::string& value) {
    return name + "=" + shell_quote(value_for_storing(name, value, repository));
  };
  std::vector<std::string> words;
  for (const auto& [name, value] : choices.flags) words.push_back(shown(name, value));
  words.emplace_back("cmake");
  if (!choices.preset.empty()) words.push_back("--preset " + shell_quote(choices.preset));
  for (const std::string& file : choices.initial_caches)
    words.push_back("-C " + shell_quote(without_home(file)));
  for (const auto& [name, value] : choices.options) {
    if (name != "CMAKE_GENERATOR") words.push_back("-D" + shown(name, value));
  }
  return join(words, " ");
}

Choices noted_choices(const CMakeCache& cache, const fs::path& root) {
  // LockstepGate.cmake starts each command with a word of a line break, its turn and its folder.
  const std::vector<std::string> words =
      split(read_file(cache.folder / "CMakeFiles/lockstep-configure").value_or(""), '\0');
  const auto is_start = [](const std::string& word) {
    return word.starts_with("\nfirst ") || word.starts_with("\nagain ");
  };
  Choices choices;
  choices.is_complete = !words.empty() && words.front().starts_with("\nfirst ");
  for (auto start = std::ranges::find_if(words, is_start); start != words.end();) {
    const auto end = std::find_if(start + 1, words.end(), is_start);
    add_command(choices, {start + 1, end}, start->substr(start->find(' ') + 1), root);
    start = end;
  }
  std::erase_if(choices.options, [&](const auto& option) {
    return !cache.entries.contains(option.first) || !cache.can_be_chosen(option.first);
  });
  for (auto& [name, value] : choices.options) {
    // The cache has the whole path where the command had a relative one.
    value = with_checkout(cache.entries.at(name).type.ends_with("PATH") && !value.starts_with('/')
                              ? cache.value(name)
                              : value,
                          root);
  }
  return choices;
}

std::vector<std::string> preset_names(const fs::path& source) {
  std::vector<std::string> names;
  for (const std::string& line :
       split(run_to_end({{"cmake", "-S", source, "--list-presets"}}).output, '\n')) {
    if (const std::vector<std::string> parts = split(line, '"'); parts.size() > 1)
      names.push_back(parts[1]);
  }
  return names;
}

std::optional<Properties> preset_variables(const fs::path& source, const std::string& preset) {
  static const RE2 variable(R"re(\s+(\w+)(?::\w+)?="(.*)")re");
  // The latest releases of CMake list them only at this level.
  const Outcome shown =
      run_to_end({{"cmake", "-S", source, "--preset=" + preset, "-N", "--log-level=VERBOSE"}});
  if (!shown.succeeded) return std::nullopt;
  Properties variables;
  bool is_environment = false;
  for (const std::string& line : split(shown.output, '\n')) {
    is_environment = is_environment || line.starts_with("Preset environment variables");
    std::string name;
    if (std::string value; RE2::FullMatch(line, variable, &name, &value))
      variables.emplace(is_environment ? "ENV{" + name + "}" : name, value);
  }
  return variables;
}

bool is_same_choice(const std::string& name, const std::string& first, const std::string& second) {
  // A project that adds to its flags in the cache does so again each time that it is configured.
  if (name.contains("_FLAGS")) return distinct_words(first) == distinct_words(second);
  const auto canonical = [](const std::string& value) {
    static const Properties truths = {{"1", "on"},  {"true", "on"}, {"yes", "on"},    {"y", "on"},
                                      {"on", "on"}, {"0", "off"},   {"false", "off"}, {"no", "off"},
                                      {"n", "off"}, {"off", "off"}};
    const auto truth = truths.find(lower_case(value));
    return truth == truths.end() ? value : truth->second;
  };
  return canonical(first) == canonical(second);
}

bool is_version_stamp(const std::string& name) {
  static const auto is_stamp =
      searcher_for("a name",
                   "(?i)(^|_)(git|commit|sha1?|rev|revision|branch|describe|version|date|timestamp|"
                   "(build|compile|configure)_(time|host|user|id|number))($|_)");
  return is_stamp(name);
}

}  // namespace lockstep

#include "build/option_defaults.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace lockstep {
namespace {

/// What each option() and set(... CACHE ...) in a trace of CMake's proposed.
Properties proposed_in(const fs::path& trace) {
  Properties proposed;
  std::ifstream lines(trace);
  for (std::string line; std::getline(lines, line);) {
    const auto call = nlohmann::json::parse(line, nullptr, false);
    if (!call.is_object()) continue;
    const std::string command = lower_case(call.value("cmd", ""));
    const auto words = call.value("args", std::vector<std::string>());
    const auto cache = std::ranges::find(words, "CACHE");
    if (command == "option" && words.size() > 1) {
      proposed.emplace(words[0], words.size() > 2 ? words[2] : "OFF");
    } else if (command == "set" && cache != words.end() && cache != words.begin()) {
      proposed.emplace(words[0], join({words.begin() + 1, cache}, ";"));
    }
  }
  return proposed;
}

bool is_same_choice(const std::string& first, const std::string& second) {
  const auto canonical = [](const std::string& value) {
    static const Properties truths = {{"1", "on"},  {"true", "on"}, {"yes", "on"},    {"y", "on"},
                                      {"on", "on"}, {"0", "off"},   {"false", "off"}, {"no", "off"},
                                      {"n", "off"}, {"off", "off"}};
    const auto truth = truths.find(lower_case(value));
    return truth == truths.end() ? value : truth->second;
  };
  return canonical(first) == canonical(second);
}

/// By preset, less the values that need expanding.
std::map<std::string, Properties> variables_of_presets(const std::string& text) {
  const auto file = nlohmann::json::parse(text, nullptr, false, true);
  std::map<std::string, Properties> presets;
  if (!file.is_object()) return presets;
  for (const auto& preset : file.value("configurePresets", nlohmann::json::array())) {
    Properties& variables = presets[preset.value("name", "")];
    const auto listed = preset.value("cacheVariables", nlohmann::json::object());
    for (const auto& variable : listed.items()) {
      const auto& given = variable.value();
      const auto value = given.is_object() ? given.value("value", nlohmann::json()) : given;
      const std::string word = value.is_string() ? value.get<std::string>() : value.dump();
      if (!value.is_null() && word.find('$') == std::string::npos) variables[variable.key()] = word;
    }
  }
  return presets;
}

}  // namespace

bool may_have_other_defaults(const Repository& repository, const std::string& commit) {
  return !repository.ask({"diff", "--quiet", commit, "--", "*CMakeLists.txt", "*.cmake"}) ||
         (fs::exists(repository.root() / ".gitmodules") &&
          join(repository.ask({"diff", "--raw", commit}).value_or(std::vector<std::string>()), "")
                  .find(":160000") != std::string::npos);
}

std::set<std::string> options_at_default(BuildSandbox& sandbox, const fs::path& source,
                                         const Properties& options) {
  const fs::path build = sandbox.folder() / "defaults";
  const fs::path trace = sandbox.folder() / "defaults.json";
  std::vector<std::string> words = {"--trace-expand", "--trace-format=json-v1",
                                    "--trace-redirect=" + trace.string()};
  for (const auto& [name, value] : options) words.push_back("-D" + name + "=" += value);
  sandbox.configure_with_cmake(source, build, words);

  // A project may propose whatever it was given, so each is taken away to see if it comes back.
  const Properties proposed = proposed_in(trace);
  std::set<std::string> names;
  words = {"cmake", build};
  for (const auto& [name, value] : options) {
    if (name == "CMAKE_BUILD_TYPE" || (!name.starts_with("CMAKE_") && proposed.contains(name) &&
                                       is_same_choice(proposed.at(name), value))) {
      names.insert(name);
      words.push_back("-U" + name);
    }
  }
  sandbox.try_run(words);
  std::erase_if(names, [&](const std::string& name) {
    return !is_same_choice(cmake_cache_value(build, name), options.at(name));
  });
  fs::remove_all(build);
  fs::remove(trace);
  return names;
}

Properties with_presets_of(const std::string& commit, const Repository& repository,
                           const Recipe& recipe) {
  const fs::path file = (fs::path(recipe.source_dir) / "CMakePresets.json").lexically_normal();
  const auto earlier = variables_of_presets(join(
      repository.ask({"show", commit + ":" + file.string()}).value_or(std::vector<std::string>()),
      "\n"));
  const auto is_followed = [&](const auto& variable) {
    const auto option = recipe.cmake_options.find(variable.first);
    return option != recipe.cmake_options.end() && is_same_choice(option->second, variable.second);
  };
  Properties options = recipe.cmake_options;
  for (const auto& [name, variables] :
       variables_of_presets(read_file(repository.root() / file).value_or(""))) {
    if (!earlier.contains(name) || variables.empty() || variables == earlier.at(name) ||
        !std::ranges::all_of(variables, is_followed)) {
      continue;
    }
    for (const auto& variable : variables) options.erase(variable.first);
    for (const auto& [variable, value] : earlier.at(name)) options[variable] = value;
  }
  return options;
}

}  // namespace lockstep

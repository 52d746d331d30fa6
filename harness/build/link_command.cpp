#include "build/link_command.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/recipe.hpp"
#include "model/quantities.hpp"

namespace lockstep {
namespace {

struct BuildLine {
  fs::path directory;
  std::string text;
};

std::vector<BuildLine> lines_for_make(const fs::path& build) {
  std::vector<BuildLine> lines;
  const std::string targets = read_file(build / "CMakeFiles/TargetDirectories.txt").value_or("");
  for (const fs::path target : split(targets, '\n')) {
    for (const std::string& line : split(read_file(target / "link.txt").value_or(""), '\n')) {
      lines.push_back({target.parent_path().parent_path(), line});
    }
  }
  return lines;
}

/// A generator of several configurations writes a file for each.
std::vector<BuildLine> lines_for_ninja(const fs::path& build) {
  std::vector<BuildLine> lines;
  for (const fs::path& file : folder_entries(build)) {
    if (file.extension() != ".ninja") continue;
    const Outcome ninja = run_to_end(
        {{cmake_cache_value(build, "CMAKE_MAKE_PROGRAM"), "-f", file, "-t", "compdb", "-x"},
         {},
         build});
    const auto edges = nlohmann::json::parse(ninja.output, nullptr, false);
    if (!edges.is_array()) continue;
    for (const nlohmann::json& edge : edges) lines.push_back({build, edge.value("command", "")});
  }
  return lines;
}

std::vector<std::string> words_of(const std::string& text, const fs::path& directory) {
  std::vector<std::string> words;
  for (std::string& word : parse_words("a link command", replace_all(text, "\n", " "))) {
    const auto listed =
        word.starts_with('@') ? read_file(directory / word.substr(1)) : std::nullopt;
    if (listed) {
      std::ranges::move(words_of(*listed, directory), std::back_inserter(words));
    } else {
      words.push_back(std::move(word));
    }
  }
  return words;
}

/// Ninja joins a link to the steps before and after it with &&.
std::vector<std::string> link_of(const fs::path& file, const BuildLine& line) {
  if (line.text.find(file.filename()) == std::string::npos) return {};
  const std::vector<std::string> words = words_of(line.text, line.directory);
  for (auto begin = words.begin(); begin != words.end();) {
    const auto end = std::find(begin, words.end(), "&&");
    const auto flag = std::find(begin, end, "-o");
    const auto is_it = [&](const std::string& word) {
      std::error_code absent;
      return fs::equivalent(line.directory / word, file, absent);
    };
    const bool archives_it = end - begin > 3 && file.extension() == ".a" && is_it(*(begin + 2));
    if (archives_it || (end - flag > 1 && is_it(*(flag + 1)))) return {begin, end};
    begin = end == words.end() ? end : end + 1;
  }
  return {};
}

}  // namespace

std::optional<fs::path> build_folder_for(const fs::path& file) {
  if (auto above = cmake_build_folder(file)) return above;
  for (fs::path source = file.parent_path(); source.has_relative_path();
       source = source.parent_path()) {
    if (!fs::exists(source / "CMakeLists.txt")) continue;
    for (const fs::path& folder : folder_entries(source)) {
      std::error_code unreadable;
      if (fs::exists(folder / "CMakeCache.txt", unreadable) &&
          fs::equivalent(cmake_cache_value(folder, "CMAKE_HOME_DIRECTORY"), source, unreadable)) {
        return folder;
      }
    }
  }
  return std::nullopt;
}

std::optional<LinkCommand> find_link_command(const fs::path& file) {
  const fs::path real = fs::canonical(file);
  const std::optional<fs::path> build = build_folder_for(real);
  if (!build) return std::nullopt;
  const bool is_ninja = cmake_cache_value(*build, "CMAKE_GENERATOR").starts_with("Ninja");
  for (const BuildLine& line : is_ninja ? lines_for_ninja(*build) : lines_for_make(*build)) {
    std::vector<std::string> words = link_of(real, line);
    if (!words.empty()) return LinkCommand{line.directory, std::move(words)};
  }
  return std::nullopt;
}

}  // namespace lockstep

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
  fs::path manifest{};
  fs::path output{};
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

std::vector<BuildLine> lines_of_manifest(const fs::path& build, const fs::path& manifest) {
  const Outcome ninja = run_to_end(
      {{cmake_cache_value(build, "CMAKE_MAKE_PROGRAM"), "-f", manifest, "-t", "compdb", "-x"},
       {},
       build});
  const auto edges = nlohmann::json::parse(ninja.output, nullptr, false);
  std::vector<BuildLine> lines;
  if (!edges.is_array()) return lines;
  for (const nlohmann::json& edge : edges)
    lines.push_back({build, edge.value("command", ""), manifest, edge.value("output", "")});
  return lines;
}

/// A generator of several configurations writes a file for each.
std::vector<BuildLine> lines_for_ninja(const fs::path& build) {
  std::vector<BuildLine> lines;
  for (const fs::path& file : folder_entries(build)) {
    if (file.extension() == ".ninja")
      std::ranges::move(lines_of_manifest(build, file.filename()), std::back_inserter(lines));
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
  if (!line.text.contains(file.filename().native())) return {};
  const std::vector<std::string> words = words_of(line.text, line.directory);
  for (auto begin = words.begin(); begin != words.end();) {
    const auto end = std::find(begin, words.end(), "&&");
    const auto flag = std::find(begin, end, "-o");
    const auto is_it = [&](const std::string& word) {
      std::error_code absent;
      return fs::equivalent(line.directory / word, file, absent) ||
             (line.directory / word).lexically_normal() == file;
    };
    const bool archives_it = end - begin > 3 && file.extension() == ".a" && is_it(*(begin + 2));
    if (archives_it || (end - flag > 1 && is_it(*(flag + 1)))) return {begin, end};
    begin = end == words.end() ? end : end + 1;
  }
  return {};
}

std::optional<LinkCommand> link_in(const fs::path& build, const fs::path& file) {
  const bool is_ninja = cmake_cache_value(build, "CMAKE_GENERATOR").starts_with("Ninja");
  for (const BuildLine& line : is_ninja ? lines_for_ninja(build) : lines_for_make(build)) {
    std::vector<std::string> words = link_of(file, line);
    if (!words.empty()) return LinkCommand{line.directory, std::move(words), line.manifest};
  }
  return std::nullopt;
}

/// Gives the build folders of a project that lie in it, two levels deep, or beside it.
std::vector<fs::path> build_folders_of(const fs::path& source) {
  std::vector<fs::path> folders = folder_entries(source);
  for (const fs::path& child : folder_entries(source))
    std::ranges::move(folder_entries(child), std::back_inserter(folders));
  std::ranges::move(folder_entries(source.parent_path()), std::back_inserter(folders));
  std::erase_if(folders, [&](const fs::path& folder) {
    std::error_code unreadable;
    return !fs::exists(folder / "CMakeCache.txt", unreadable) ||
           !fs::equivalent(cmake_cache_value(folder, "CMAKE_HOME_DIRECTORY"), source, unreadable);
  });
  return folders;
}

/// Several build folders may link the same file. The one that compiled last has made it.
fs::file_time_type last_compilation(const fs::path& build, const fs::path& file) {
  auto last = fs::file_time_type::min();
  const LinkCommand link = link_in(build, file).value_or(LinkCommand());
  for (const std::string& word : link.words) {
    std::error_code absent;
    if (word.ends_with(".o"))
      last = std::max(last, fs::last_write_time(link.directory / word, absent));
  }
  return last;
}

}  // namespace

std::optional<fs::path> build_folder_for(const fs::path& file) {
  if (auto above = cmake_build_folder(file)) return above;
  std::error_code unreadable;
  for (fs::path source = file.parent_path(); source.has_relative_path();
       source = source.parent_path()) {
    if (!fs::exists(source / "CMakeLists.txt", unreadable)) continue;
    const std::vector<fs::path> folders = build_folders_of(source);
    if (folders.empty()) continue;
    const fs::path latest = std::ranges::max(
        folders, {}, [&](const fs::path& build) { return last_compilation(build, file); });
    if (link_in(latest, file)) return fs::canonical(latest);
  }
  return std::nullopt;
}

std::optional<LinkCommand> find_link_command(const fs::path& file) {
  const fs::path real = fs::weakly_canonical(fs::absolute(file));
  const std::optional<fs::path> build = build_folder_for(real);
  return build ? link_in(*build, real) : std::nullopt;
}

std::map<fs::path, std::vector<std::string>> compile_flags(const fs::path& build,
                                                           const fs::path& manifest,
                                                           const std::vector<fs::path>& objects) {
  std::map<fs::path, std::string> commands;
  if (!manifest.empty()) {
    for (const BuildLine& line : lines_of_manifest(build, manifest))
      commands[line.output] = line.text;
  }
  std::map<fs::path, std::vector<std::string>> flags;
  for (const fs::path& object : objects) {
    const std::string target = object.string().substr(0, object.string().find(".dir/")) + ".dir";
    const std::string text =
        manifest.empty() ? read_file(build / target / "flags.make").value_or("") : commands[object];
    std::erase_if(flags[object] = distinct_words(text), [](const std::string& word) {
      return !word.starts_with('-') || word.contains('/');
    });
  }
  return flags;
}

std::vector<std::string> distinct_words(const std::string& text) {
  std::vector<std::string> words;
  for (std::string& word : split(replace_all(text, "\n", " "), ' ')) {
    std::erase(words, word);
    words.push_back(std::move(word));
  }
  return words;
}

}  // namespace lockstep

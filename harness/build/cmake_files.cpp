#include "build/cmake_files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/process/pattern.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr const char* file_api = ".cmake/api/v1";

nlohmann::json reply_in(const fs::path& build, const fs::path& name) {
  return nlohmann::json::parse(read_file(build / file_api / "reply" / name).value_or(""));
}

/// Gives the newest reply of CMake's file API.
nlohmann::json code_model(const fs::path& build) {
  fs::path index;
  for (const fs::path& file : folder_entries(build / file_api / "reply")) {
    if (file.filename().string().starts_with("index-")) index = file.filename();
  }
  const nlohmann::json replies = reply_in(build, index).at("reply");
  return reply_in(
      build, replies.at("client-lockstep").at("codemodel-v2").at("jsonFile").get<std::string>());
}

bool links_benchmark(const nlohmann::json& target) {
  static const auto is_library = searcher_for("a library", R"((^-l|lib)benchmark(_main)?d?(\.|$))");
  return std::ranges::any_of(
      target.at("link").value("commandFragments", nlohmann::json::array()),
      [](const nlohmann::json& part) { return is_library(part.at("fragment")); });
}

/// Compilers follow the last -O that they are given.
bool is_optimised(const nlohmann::json& target) {
  const auto has_flag = [](const nlohmann::json& group) {
    std::string last = "-O0";
    for (const auto& part : group.value("compileCommandFragments", nlohmann::json::array())) {
      for (const std::string& word : split(part.at("fragment").get<std::string>(), ' ')) {
        if (word.starts_with("-O") || word == "-fast") last = word;
      }
    }
    return last != "-O0" && last != "-Og";
  };
  const nlohmann::json groups = target.value("compileGroups", nlohmann::json::array());
  return groups.empty() || std::ranges::any_of(groups, has_flag);
}

}  // namespace

CMakeCache::CMakeCache(fs::path build_folder) : folder(std::move(build_folder)) {
  for (const std::string& line : split(read_file(folder / "CMakeCache.txt").value_or(""), '\n')) {
    const std::size_t equals = line.find('=');  // An entry is NAME:TYPE=VALUE.
    const std::size_t colon = line.rfind(':', equals);
    if (line.starts_with("//") || line.starts_with('#') || equals == std::string::npos ||
        colon == std::string::npos)
      continue;
    std::string value = line.substr(equals + 1);
    // CMake quotes a value that ends with a blank.
    if (value.starts_with('\'') && value.ends_with(" '")) value = value.substr(1, value.size() - 2);
    entries[line.substr(0, colon)] = {line.substr(colon + 1, equals - colon - 1), value};
  }
}

bool CMakeCache::can_be_chosen(const std::string& name) const {
  static const auto has_no_bearing = searcher_for(
      "an option", "^CMAKE_(INSTALL_|EXPORT_|COLOR_|VERBOSE_|MAKE_PROGRAM)|^CMAKE_.*_LAUNCHER$");
  const auto& [type, content] = entries.at(name);
  if (name.starts_with("FETCHCONTENT_"))
    return name.starts_with("FETCHCONTENT_SOURCE_DIR_") && !content.empty();
  return type != "INTERNAL" && type != "STATIC" && !content.ends_with("-NOTFOUND") &&
         !has_no_bearing(name);
}

std::optional<fs::path> cmake_build_folder(const fs::path& file) {
  std::error_code unreadable;
  for (fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
       folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "CMakeCache.txt", unreadable)) return folder;
  }
  return std::nullopt;
}

std::string cmake_cache_value(const fs::path& build_folder, const std::string& name) {
  const std::optional<fs::path> folder =
      build_folder.empty() ? std::nullopt : cmake_build_folder(build_folder / "CMakeCache.txt");
  return folder ? CMakeCache(*folder).value(name) : "";
}

void ask_for_programs(const fs::path& build) {
  const fs::path query = build / file_api / "query/client-lockstep";
  fs::create_directories(query);
  write_file(query / "codemodel-v2", "");
}

std::vector<CMakeProgram> programs_in(const fs::path& build) {
  std::vector<CMakeProgram> programs;
  const nlohmann::json model = code_model(build);
  const fs::path source = model.at("paths").at("source").get<std::string>();
  for (const nlohmann::json& configuration : model.at("configurations")) {
    for (const nlohmann::json& entry : configuration.at("targets")) {
      const nlohmann::json target = reply_in(build, entry.at("jsonFile").get<std::string>());
      if (target.at("type") != "EXECUTABLE") continue;
      // FetchContent puts other people's code in the build folder.
      const fs::path folder = target.at("paths").at("source").get<std::string>();
      const bool is_foreign =
          folder.is_absolute() ||
          (!fs::equivalent(source, build) && is_inside(source / folder, fs::canonical(build)));
      programs.push_back(
          {target.at("name"), target.at("artifacts").at(0).at("path").get<std::string>(),
           !is_foreign && links_benchmark(target), is_optimised(target),
           model.at("configurations").size() > 1 ? configuration.at("name").get<std::string>()
                                                 : ""});
    }
  }
  return programs;
}

std::set<std::string> target_names(const fs::path& build) {
  std::set<std::string> names;
  for (const std::string& folder :
       split(read_file(build / "CMakeFiles/TargetDirectories.txt").value_or(""), '\n'))
    names.insert(fs::path(folder).stem());  // Each line ends with NAME.dir.
  return names;
}

}  // namespace lockstep

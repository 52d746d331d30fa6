#include "build/cmake_cache.hpp"

#include "base/process/pattern.hpp"
#include "base/text.hpp"

namespace lockstep {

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

}  // namespace lockstep

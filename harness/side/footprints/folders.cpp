#include "side/footprints/folders.hpp"

#include <algorithm>
#include <cctype>

#include "build/cmake_files.hpp"
#include "side/preload/footprint_log.hpp"

namespace lockstep::footprints {
namespace {

constexpr std::string_view directory_name = "{directory}";

bool ends_a_name(std::string_view text, std::size_t at) {
  return at == text.size() || std::string_view("/:;,\"' \n").contains(text[at]);
}

}  // namespace

SideFolders::SideFolders(const Side& side)
    : directory_(fs::weakly_canonical(side.launch.directory.empty() ? fs::current_path()
                                                                    : side.launch.directory)) {
  const fs::path built_at = side.built_at.empty() ? side.executable : side.built_at;
  build_ = cmake_build_folder(built_at).value_or("");
  const fs::path project = build_.empty() ? "" : cmake_cache_value(build_, "CMAKE_HOME_DIRECTORY");
  repository_ = Repository::holding({project, built_at.parent_path()});
  const fs::path beside = side.executable.parent_path();
  const auto add = [&](std::string_view name, const fs::path& path, bool is_known_to_build) {
    if (!path.has_relative_path()) return;
    folders_.push_back({std::string(name), path, is_known_to_build});
    if (const fs::path real = fs::weakly_canonical(path); real != path)
      folders_.push_back({std::string(name), real, is_known_to_build});
  };
  add("{build}", build_, true);
  add("{project}", project, true);
  add("{repository}", repository_ ? repository_->root() : "", true);
  add("{program}", beside, false);
  add("{prefix}", beside.parent_path(), false);
  add(directory_name, directory_, false);
  std::ranges::stable_sort(folders_, std::greater(),
                           [](const Folder& each) { return each.path.size(); });
}

std::string SideFolders::name_of(const std::string& path) const {
  const std::string here = directory_.string() + footprint_log::relative_mark;
  if (path.starts_with(here)) return std::string(directory_name) + "/" + path.substr(here.size());
  for (const Folder& folder : folders_) {
    if ((path + "/").starts_with(folder.path + "/"))
      return folder.name + path.substr(folder.path.size());
  }
  return path;
}

fs::path SideFolders::path_of(const std::string& name) const {
  if (name.starts_with(directory_name))
    return directory_.string() + name.substr(directory_name.size());
  for (const Folder& folder : folders_) {
    if (name.starts_with(folder.name)) return folder.path + name.substr(folder.name.size());
  }
  return name;
}

bool SideFolders::holds(const fs::path& path) const {
  return is_in_cache(path) || name_of(path) != path;
}

std::string SideFolders::masked(std::string text) const {
  for (const Folder& folder : folders_) {
    if (!folder.is_known_to_build) continue;
    for (auto at = text.find(folder.path); at != std::string::npos;
         at = text.find(folder.path, at + 1)) {
      if (ends_a_name(text, at + folder.path.size()))
        text.replace(at, folder.path.size(), folder.name);
    }
  }
  return text;
}

}  // namespace lockstep::footprints

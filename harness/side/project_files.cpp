#include "side/project_files.hpp"

#include <algorithm>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"

namespace lockstep {

std::map<std::string, fs::path> project_files(const UsedFiles& used, const ProjectTree& project) {
  std::map<std::string, fs::path> files;
  std::optional<std::multimap<fs::path, fs::path>> built;
  // Beside an MPI or a driver of the user's own, a plug-in may be a part of that, and so the
  // system's.
  const bool has_own_stack = std::ranges::any_of(used.read, [](const fs::path& file) {
    return is_mpi_or_driver(file.filename()) && !belongs_to_system(file);
  });
  for (const fs::path& file : used.read) {
    if (is_in_cache(file)) continue;
    if (is_inside(file, project.build_folder)) {
      files["{build}/" + file.lexically_relative(project.build_folder).string()] = file;
    } else if (is_inside(file, project.root)) {
      files[file.lexically_relative(project.root)] = file;
    } else if (is_users_binary(file)) {
      if (has_own_stack && !built) built = binaries_in(project.build_folder);
      if (!has_own_stack || built->contains(file.filename()))
        files["{installed}/" + file.filename().string()] = file;
    }
  }
  return files;
}

Properties project_outputs(const UsedFiles& used, const ProjectTree& project) {
  Properties digests;
  for (const auto& [name, file] : project_files({used.written, {}, {}}, project)) {
    if (fs::exists(file)) digests[name] = digest_of_file(file);
  }
  return digests;
}

fs::path project_file(const std::string& name, const ProjectTree& project) {
  return project.root / replace_all(name, "{build}", project.build_folder.string());
}

std::multimap<fs::path, fs::path> binaries_in(const fs::path& folder) {
  std::multimap<fs::path, fs::path> binaries;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(folder, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    const fs::path& path = entry->path();
    if (path.filename() == "CMakeFiles" || path.filename() == ".git")
      entry.disable_recursion_pending();
    const fs::file_status status = entry->symlink_status(unreadable);
    const bool may_be = (status.permissions() & fs::perms::owner_exec) != fs::perms::none ||
                        path.filename().string().contains(".so");
    if (fs::is_regular_file(status) && may_be && is_elf(path))
      binaries.emplace(path.filename(), path);
  }
  return binaries;
}

bool is_users_binary(const fs::path& file) {
  return !belongs_to_system(file) && !is_in_cache(file) && is_elf(file);
}

}  // namespace lockstep

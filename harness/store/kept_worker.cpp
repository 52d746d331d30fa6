#include "store/kept_worker.hpp"

#include <set>

#include "store/cache.hpp"
#include "store/libraries.hpp"
#include "store/locks.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

fs::path folder_of(const std::string& id, KeptFor purpose) {
  return cache_folder() / (purpose == KeptFor::baseline ? "workers" : "built-workers") / id;
}

std::string digest_of_folder(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) files.insert(entry);
  std::string digests;
  for (const fs::path& file : files) {
    digests += file.lexically_relative(folder).string() + digest(read_file(file).value_or(""));
  }
  return digest(digests);
}

void copy_binary(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  let_library_path_win(to);
}

KeptWorker kept_as(const std::string& id, const fs::path& name, KeptFor purpose) {
  const fs::path libraries = folder_of(id, purpose) / "lib";
  return {id, folder_of(id, purpose) / "bin" / name,
          fs::exists(libraries) ? libraries : fs::path()};
}

}  // namespace

KeptWorker keep_worker(const fs::path& worker, const Facts& environment, KeptFor purpose) {
  const Draft draft;
  copy_binary(worker, draft.path() / "bin" / worker.filename());
  for (const auto& [name, path] : own_libraries(fs::canonical(worker), environment)) {
    // Under its real name too, which the fingerprint shows.
    const fs::path real_name = fs::canonical(path).filename();
    copy_binary(path, draft.path() / "lib" / real_name);
    if (real_name != name) fs::create_symlink(real_name, draft.path() / "lib" / name);
  }
  const std::string id = digest_of_folder(draft.path());
  const bool damaged =
      fs::exists(folder_of(id, purpose)) && digest_of_folder(folder_of(id, purpose)) != id;
  if (damaged) fs::remove_all(folder_of(id, purpose));
  draft.publish(folder_of(id, purpose));
  return kept_as(id, worker.filename(), purpose);
}

std::optional<KeptWorker> find_kept_worker(const std::string& id, const std::string& name,
                                           KeptFor purpose) {
  hold_cache();
  if (id.empty() || digest_of_folder(folder_of(id, purpose)) != id) return std::nullopt;
  return kept_as(id, name, purpose);
}

std::optional<fs::path> stray_library(const KeptWorker& kept, const Facts& loaded_paths) {
  if (kept.library_folder.empty()) return std::nullopt;
  for (const auto& [name, path] : loaded_paths) {
    const fs::path own = kept.library_folder / name;
    std::error_code elsewhere;
    if (fs::exists(own) && !fs::equivalent(own, path, elsewhere)) return path;
  }
  return std::nullopt;
}

}  // namespace lockstep

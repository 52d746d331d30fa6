#include "store/inventory.hpp"

#include <algorithm>
#include <chrono>
#include <set>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/text.hpp"
#include "store/build_record.hpp"
#include "store/cache.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

constexpr const char* unfinished = "of a build that is under way, or was cut short";

struct CacheEntry {
  CacheItem item;
  std::vector<fs::path> paths;  ///< Two builds may have made the same worker.
};

std::vector<fs::path> entries_of(const std::string& area) {
  std::vector<fs::path> entries = folder_entries(cache_folder() / area);
  std::erase_if(entries, std::not_fn(has_cache_name));
  return entries;
}

std::uintmax_t bytes_in(const fs::path& path) {
  std::error_code gone;
  const auto size_of = [&](const fs::path& file) {
    const std::uintmax_t size = fs::is_symlink(file, gone) ? 0 : fs::file_size(file, gone);
    return gone ? 0 : size;
  };
  std::uintmax_t bytes = size_of(path);
  for (fs::recursive_directory_iterator entry(path, gone), end; entry != end;
       entry.increment(gone)) {
    bytes += size_of(*entry);
  }
  return bytes;
}

/// The first path names it, and `stamp` is a file that is written at each use.
CacheEntry holding(const std::string& kind, const std::string& description,
                   const std::vector<fs::path>& paths, const fs::path& stamp = {}) {
  std::error_code gone;
  const auto used = fs::last_write_time(fs::exists(stamp, gone) ? stamp : paths.front(), gone);
  const std::chrono::duration<double> idle = fs::file_time_type::clock::now() - used;
  CacheEntry held{
      {kind, paths.front().stem(), description, 0, gone ? 0 : std::max(0.0, idle.count())}, paths};
  for (const fs::path& path : paths) held.item.bytes += bytes_in(path);
  return held;
}

void add_builds(std::vector<CacheEntry>& all) {
  for (const fs::path& file : entries_of("builds")) {
    const auto record = build_from_json(read_file(file).value_or(""));
    if (!record) continue;
    std::vector<fs::path> paths = {file, fs::path(file).replace_extension(".log")};
    if (!record->checkout.empty()) paths.push_back(cache_folder() / "checkouts" / record->checkout);
    if (!record->worker_id.empty())
      paths.push_back(cache_folder() / "built-workers" / record->worker_id);
    all.push_back(
        holding(record->failure.empty() ? "build" : "broken", record->description, paths));
  }
}

void add_kokkos(std::vector<CacheEntry>& all) {
  static const auto is_download = searcher_for("", R"(^source-(\d+\.\d+\.\d+|debian-12)$)");
  for (const fs::path& path : entries_of("kokkos")) {
    if (fs::exists(path / "complete")) {
      all.push_back(holding("kokkos", "a Kokkos that was built here", {path}, path / "complete"));
    } else if (fs::is_directory(path)) {
      all.push_back(holding("draft", unfinished, {path}));
    }
  }
  for (const fs::path& path : folder_entries(cache_folder() / "kokkos")) {
    const std::string name = path.filename();
    if (!is_download(name)) continue;
    all.push_back(holding("download", "Kokkos's source", {path}));
    all.back().item.name = name;
  }
  for (const fs::path& path : entries_of("archives")) {
    all.push_back(holding("download", "an archive of Kokkos", {path}));
  }
  for (const fs::path& path : entries_of("repositories")) {
    all.push_back(holding("download", "a mirror of a git repository", {path}, path / "FETCH_HEAD"));
  }
}

std::vector<CacheEntry> cache_entries() {
  std::vector<CacheEntry> all;
  add_builds(all);
  std::set<fs::path> claimed;
  for (const CacheEntry& build : all) claimed.insert(build.paths.begin(), build.paths.end());
  const auto add_others = [&](const char* area, const char* kind, const char* description) {
    for (const fs::path& path : entries_of(area)) {
      if (!claimed.contains(path)) all.push_back(holding(kind, description, {path}));
    }
  };
  add_others("workers", "worker", "kept for a baseline");
  add_others("layouts", "build", "layouts of a worker whose build folder is read-only");
  add_others("footprints", "footprints", "the code and files that a program's cases use");
  add_others("bisects", "bisect", "the state of a bisect");
  for (const char* area : {"builds", "built-workers", "checkouts", "drafts"}) {
    add_others(area, "draft", unfinished);
  }
  add_kokkos(all);
  std::ranges::sort(all, {}, [](const CacheEntry& held) { return held.item.idle_seconds; });
  return all;
}

}  // namespace

std::vector<CacheItem> list_cache() {
  std::vector<CacheItem> items;
  for (const CacheEntry& held : cache_entries()) items.push_back(held.item);
  return items;
}

std::vector<CacheItem> prune_cache(double idle_seconds, bool workers_too) {
  const auto whole = try_lock_whole_cache();
  if (!whole) {
    throw Error(ExitCode::failed, "another run is using the cache " + cache_folder().string(),
                "Prune it once that has ended.");
  }
  std::vector<CacheItem> removed;
  std::set<fs::path> still_needed;
  for (const CacheEntry& held : cache_entries()) {
    const CacheItem& item = held.item;
    if (item.idle_seconds < idle_seconds || item.kind == "bisect" ||
        (item.kind == "worker" && !workers_too)) {
      still_needed.insert(held.paths.begin(), held.paths.end());
      continue;
    }
    for (const fs::path& path : held.paths) {
      if (!still_needed.contains(path)) fs::remove_all(path);
    }
    removed.push_back(item);
  }
  return removed;
}

}  // namespace lockstep

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/files.hpp"

namespace lockstep {

/// This is how runs that share a cache keep out of each other's way. Locks end with their process,
/// however that ends. Where the cache is read-only or its file system has no locks, all of them are
/// granted: work may then be done twice, but nothing in the cache is ever seen half made.

class CacheLock {
 public:
  enum class Kind { shared, exclusive };

  /// It gives nothing if another process is in the way.
  static std::optional<CacheLock> try_take(const std::string& name, Kind kind);

  /// Calls `on_wait` once if it has to wait.
  static CacheLock take(const std::string& name, Kind kind, const std::function<void()>& on_wait);

 private:
  explicit CacheLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

/// Keeps the cache from being pruned until this process ends.
void hold_cache();

/// It gives nothing while any run holds the cache.
std::optional<CacheLock> try_lock_whole_cache();

/// It is set during a build. A gate that the build runs would otherwise wait for that build to end.
inline constexpr const char* inside_build_variable = "LOCKSTEP_INSIDE_BUILD";

enum class HostUse { building, measuring };

/// Waits until no run on this host does the other thing, and keeps it so while the lock lives. The
/// result is empty if this run has reserved the host already, as it would then wait for itself.
std::shared_ptr<const CacheLock> reserve_host_for(HostUse use);

/// Keeps other runs from changing a folder, for the moment that a write takes. The lock is a folder
/// within it, which holds across users, hosts and containers, and where there is no flock.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  fs::path path_;
  fs::file_time_type made_;  ///< This tells its own lock from a later one.
};

}  // namespace lockstep

#pragma once

#include "base/files.hpp"

namespace lockstep {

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

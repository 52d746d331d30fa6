#pragma once

#include <set>

#include "base/text.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// This lists files by their real paths. Those of the kernel and of git are left out.
struct UsedFiles {
  /// It read, ran or loaded these. None of them was also written, or is gone.
  std::set<fs::path> read;
  std::set<fs::path> run;  ///< These are those of them that were only run or loaded.
  std::set<fs::path> written;
};

/// Learns which files some processes use, on any host that sees the cache. If the cache cannot be
/// written, it learns that on this host only.
class FileTrace {
 public:
  /// Says what the processes need on top of `environment`, which is on top of this process's.
  Environment settings(const Environment& environment) const;

  UsedFiles files() const;

  bool reaches_other_hosts() const { return is_in_cache(fs::weakly_canonical(logs_.path())); }

  /// It goes by the file system's clock.
  fs::file_time_type start() const { return start_; }

 private:
  TempDir logs_{"drafts", TempDir::IfUnwritable::use_system_folder};
  fs::file_time_type start_ = fs::last_write_time(logs_.path());
};

}  // namespace lockstep

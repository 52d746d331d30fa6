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

/// Learns which files some processes use, on any host that sees the cache.
class FileTrace {
 public:
  /// Says what the processes need on top of `environment`, which is on top of this process's.
  Environment settings(const Environment& environment) const;

  UsedFiles files() const;

  /// It goes by the file system's clock.
  fs::file_time_type start() const { return start_; }

 private:
  TempDir logs_;
  fs::file_time_type start_ = fs::last_write_time(logs_.path());
};

}  // namespace lockstep

#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "build/preload/file_trace_log.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// This lists files by their real paths. Those of the kernel and of git are left out.
struct UsedFiles {
  /// It read, ran or loaded these. None of them was also written, or is gone.
  std::set<fs::path> read;
  std::set<fs::path> run;  ///< These are those of them that were only run or loaded.
  std::set<fs::path> written;

  // Only a trace of the calls has these.
  std::set<fs::path> sought{};  ///< It asked for these paths, whether or not they exist.
  std::set<fs::path> listed{};  ///< It read the names in these folders, or by these patterns.
};

/// It is false for the files of the kernel, of git and of Lockstep itself.
bool can_be_an_input(const fs::path& file);

/// Learns which files some processes use, on any host that sees the cache. If the cache cannot be
/// written, it learns that on this host only.
class FileTrace {
 public:
  /// From now on, it also follows the calls that ask for a path or a variable.
  void follow_calls() { calls_.emplace("drafts", TempDir::IfUnwritable::use_system_folder); }

  /// Gives those of each process, in their order.
  std::vector<std::vector<std::pair<file_trace::Call, std::string>>> calls() const;

  /// Says what the processes need on top of `environment`, which is on top of this process's.
  Environment settings(const Environment& environment) const;

  UsedFiles files() const;

  bool reaches_other_hosts() const { return is_in_cache(fs::weakly_canonical(logs_.path())); }

  /// It goes by the file system's clock.
  fs::file_time_type start() const { return start_; }

 private:
  TempDir logs_{"drafts", TempDir::IfUnwritable::use_system_folder};
  std::optional<TempDir> calls_;
  fs::file_time_type start_ = fs::last_write_time(logs_.path());
};

}  // namespace lockstep

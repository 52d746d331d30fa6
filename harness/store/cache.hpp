#pragma once

#include <string>

#include "support/files.hpp"

namespace lockstep {

/// $LOCKSTEP_CACHE, else lockstep under $XDG_CACHE_HOME or ~/.cache. All of it can be made again.
fs::path cache_folder();

/// A private folder in the cache that is removed with this object. Those that a killed run left
/// behind are removed two days later.
class Draft {
 public:
  Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const fs::path& path() const { return path_; }

  /// Moves it into the cache whole. If another run got there first, that one's stays.
  void publish(const fs::path& destination) const;

 private:
  fs::path path_;
};

}  // namespace lockstep

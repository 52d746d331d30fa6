#pragma once

#include <string>

#include "store/locks.hpp"
#include "model/bisection.hpp"

namespace lockstep {

/// The file that holds one bisect's state. Only one run at a time may have it.
class BisectStateFile {
 public:
  /// With no `path`, it is in the cache, named by the identity.
  BisectStateFile(const fs::path& path, std::string identity);

  const fs::path& path() const { return path_; }

  /// An empty state if there is no file, or with `afresh`. Throws if the file is not this bisect's.
  BisectState load(bool afresh) const;

  void save(const BisectState& state) const;

 private:
  std::string identity_;
  fs::path path_;
  std::optional<CacheLock> lock_;
};

}  // namespace lockstep

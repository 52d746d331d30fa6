#pragma once

#include <string>

#include "model/bisection.hpp"
#include "store/locks.hpp"

namespace lockstep {

inline constexpr int bisect_state_format_version = 1;

std::string bisect_state_to_json(const BisectState& state);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new.
BisectState bisect_state_from_json(const std::string& text, const std::string& file_name);

/// This is the file that holds one bisect's state. Only one run at a time may have it.
class BisectStateFile {
 public:
  /// With no `path`, it is in the cache, named by the identity.
  BisectStateFile(const fs::path& path, std::string identity);

  const fs::path& path() const { return path_; }

  /// Gives an empty state if there is no file, or with `afresh`. Throws if the file is not this
  /// bisect's.
  BisectState load(bool afresh) const;

  void save(const BisectState& state) const;

 private:
  std::string identity_;
  fs::path path_;
  std::optional<CacheLock> lock_;
};

}  // namespace lockstep

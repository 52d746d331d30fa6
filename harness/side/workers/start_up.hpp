#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "side/workers/launch.hpp"

namespace lockstep {

using Launches = std::map<std::size_t, std::unique_ptr<Launch>>;  ///< By side.

/// Starts the sides of launch after launch. A slow start is mostly waiting, so those overlap.
class StartUp {
 public:
  using Spawn = std::function<std::unique_ptr<Launch>(std::size_t side)>;

  /// Returns once all ranks have called. After a SideFailure, `launches` holds the one that failed.
  void start(const std::vector<std::size_t>& sides, const Spawn& spawn, Launches& launches);

  /// Empty unless starts that overlapped have failed.
  const std::string& note() const { return note_; }

 private:
  Seconds quickest_ = Seconds::max();  ///< Of one side alone.
  std::string note_;
};

}  // namespace lockstep

#pragma once

#include <string>

#include "base/properties.hpp"
#include "model/run.hpp"

namespace lockstep::readers {

/// When and where some figures were taken, as far as their file says.
struct RunMetadata {
  std::string time{};  ///< As `find_time` gives it.
  std::string commit{};
  std::string subject{};  ///< Of that commit.
  std::string host{};
  Properties hardware{};
  std::string suite{};  ///< Where one file holds several, each at its own times.

  auto operator<=>(const RunMetadata&) const = default;
};

struct DatedRun {
  RunMetadata metadata;
  Run run;
};

}  // namespace lockstep::readers

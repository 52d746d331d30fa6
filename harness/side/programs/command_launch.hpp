#pragma once

#include <optional>

#include "base/process/time_slices.hpp"
#include "model/run.hpp"
#include "side/launch_spec.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// One launch of a side's command: how to start it, and what its figures were.
class CommandLaunch {
 public:
  CommandLaunch(const LaunchSpec& side, Figure figure);

  Command command() const;

  /// Throws if it failed, ran out of time, or left no figures.
  Run read(const TimedProcess& run);

  /// No longer `automatic` once it has been read.
  Figure figure() const { return figure_; }

 private:
  void require_success(const Process& process) const;
  std::optional<Run> read_output(const Process& process) const;

  const LaunchSpec& side_;
  Figure figure_;

  std::optional<TempDir> kernel_times_;
};

}  // namespace lockstep

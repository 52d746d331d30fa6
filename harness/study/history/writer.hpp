#pragma once

#include <optional>
#include <string>

#include "build/recipe.hpp"
#include "model/comparison.hpp"
#include "model/history.hpp"
#include "side/launch_spec.hpp"
#include "stats/compare.hpp"
#include "study/history/archive.hpp"

namespace lockstep {

/// Adds a run to a history, unless its folder is empty. It is made before the measurement, and
/// throws then if the run could not be added later.
class HistoryWriter {
 public:
  /// It notes the commit that the side was built from, and how a bisect would build and run
  /// another.
  HistoryWriter(fs::path folder, const std::string& label, const LaunchSpec& side,
                const BuildFlags& hints, const std::string& measuring_arguments);

  /// Adds these results in place of a measured run, under what their files say of themselves.
  void take_results(const Archive& archive, const Run& results);

  /// Says how much each case varies between the runs that this one would join.
  judge::Drifts drifts_of(const Fingerprint& print) const;

  void add(const Run& run) const;

 private:
  fs::path folder_;
  HistoryEntry entry_;
};

/// Gives an entry with the time, the commit that is checked out, and how it is built.
HistoryEntry entry_of_checkout(const fs::path& history);

/// Gives a run with the figures that the report shows for its new side.
Run new_run_of(const Comparison& comparison);

}  // namespace lockstep

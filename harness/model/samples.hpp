#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/fingerprint.hpp"
#include "model/gauge.hpp"
#include "model/ranks.hpp"

namespace lockstep {

/// Seconds by part of a step, such as "force" or "pack".
using Phases = std::map<std::string, double>;

/// The iterations of one turn that were of one kind (a stratum), such as list rebuilds.
struct Sample {
  std::int64_t iterations = 0;
  double seconds = 0;
  Phases phases;
};

using Turn = std::map<std::string, Sample>;  ///< By stratum.
using Turns = std::vector<Turn>;

/// Without its phases.
inline Sample total_of(const Turn& turn) {
  Sample total;
  for (const auto& [stratum, sample] : turn) {
    total.iterations += sample.iterations;
    total.seconds += sample.seconds;
  }
  return total;
}

/// What one iteration cost one side in one round.
struct Cost {
  double typical = 0;  ///< Seconds, with interrupted turns discounted. Verdicts use this.
  double mean = 0;     ///< All seconds over all iterations.
  Phases phases;       ///< Typical seconds.
};

enum class Status { absent, measured, skipped, failed };

/// What a case says of itself once it is set up.
struct Workload {
  int revision = 1;
  Facts attributes;
  std::optional<Gauge>
      gauge{};  ///< If its figure is another program's. Its "seconds" are then costs.
};

/// The reason for a skip that may as well be a fault, such as an error before the first iteration.
/// It counts as a failure if the old side has a figure.
inline std::string no_result(const std::string& cause) {
  return "no result: " + cause;
}

/// All that one side did with one case.
struct SideSeries {
  Status status = Status::absent;
  std::string reason;  ///< Why it was skipped, or failed.
  Workload workload;
  std::vector<Cost> rounds;
  std::int64_t throttled_turns = 0;    ///< Dropped, and in no round.
  std::vector<RankFigures> by_rank{};  ///< Of the first few rounds.
  std::optional<Spread> spread{};      ///< If several ranks take part.
};

/// Empty if the case gives none.
inline std::string attribute_of(const SideSeries& series, const std::string& name) {
  const auto found = series.workload.attributes.find(name);
  return found == series.workload.attributes.end() ? "" : found->second;
}

inline bool is_in_seconds(const SideSeries& series) {
  return !series.workload.gauge || series.workload.gauge->cost_unit == "s";
}

/// Sides that were measured have the same number of rounds, paired by index.
struct CaseSeries {
  std::string name;
  std::vector<SideSeries> sides;
};

}  // namespace lockstep

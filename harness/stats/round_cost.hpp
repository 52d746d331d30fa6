#pragma once

#include <vector>

#include "model/samples.hpp"

namespace lockstep::stats {

/// Says what an iteration cost in one round of `turns`, which were taken beside `reference`'s.
///
/// For each stratum, that is the reference's median times the median ratio of paired turns. The
/// strata are then weighted by how often they occur. Pass the reference twice for its own cost.
Cost round_cost(const Turns& reference, const Turns& turns);

/// The standard error of the median of the paired turns' log ratios.
double error_of_typical(const Turns& reference, const Turns& turns);

/// The turns of a long run.
struct LongRunTurns {
  Turns first;              ///< They are as those of a round.
  Turns whole;              ///< These are all of them; or, for a plain loop, one long turn more.
  bool interleaved = true;  ///< It is false if the sides took that turn one after the other.
};

LongRun long_run_of(const LongRunTurns& reference, const LongRunTurns& run);

/// Says whether two times differ by more than a shared machine's own speed does.
bool is_other_work(double seconds, double usual);

/// Gives the mean over placements of each part of the rounds' costs.
Cost overall_cost(const std::vector<Cost>& rounds, int placements);

std::vector<double> log_costs(const std::vector<Cost>& rounds);

std::vector<double> log_ratios(const std::vector<Cost>& old_rounds,
                               const std::vector<Cost>& new_rounds);

}  // namespace lockstep::stats

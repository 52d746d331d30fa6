#pragma once

#include "base/error.hpp"
#include "measure/engine.hpp"
#include "results/result.hpp"

namespace lockstep {

/// `measure`, over the sides' layouts, and while no run that shares the cache builds on this host.
Measurement measure_undisturbed(std::vector<ProbedSide> sides,
                                const std::vector<std::string>& names, const Settings& settings,
                                const StopRule& stop);

/// Measures one side alone, and ranks its launch configurations.
Result run_alone(const ProbedSide& side, const Settings& settings);

/// Measures one side in lock step with itself. A baseline's worker will later be measured beside
/// another, and its stored figures must come from the same conditions.
Result run_beside_itself(const ProbedSide& side, const Settings& settings);

/// The same, but a case that the budget does not reach is left out, and named in a note.
Result run_within_budget(const ProbedSide& side, const Settings& settings);

/// What a verdict on each case would take, in seconds, going by one round of it beside itself.
/// Nothing for a case that skips or fails.
std::map<std::string, double> costs_of(const ProbedSide& side,
                                       const std::vector<std::string>& names,
                                       const Settings& settings);

/// What a measurement says about one of its sides.
Result result_of(const Measurement& measurement, std::size_t side, const ProbedSide& probed);

ExitCode exit_code(const Result& result);

}  // namespace lockstep

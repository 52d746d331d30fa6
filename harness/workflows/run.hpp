#pragma once

#include "measure/engine.hpp"
#include "model/result.hpp"
#include "support/error.hpp"

namespace lockstep {

/// `measure`, while no run that shares the cache builds on this host.
Measurement measure_undisturbed(const std::vector<ProbedSide>& sides,
                                const std::vector<std::string>& names, const Settings& settings,
                                const Suspicion& suspicion);

/// Measures one side alone, and ranks its launch configurations.
Result run_alone(const ProbedSide& side, const Settings& settings);

/// Measures one side in lock step with itself. A baseline's worker will later be measured beside
/// another, and its stored figures must come from the same conditions.
Result run_beside_itself(const ProbedSide& side, const Settings& settings);

/// What a measurement says about one of its sides.
Result result_of(const Measurement& measurement, std::size_t side, const ProbedSide& probed);

ExitCode exit_code(const Result& result);

}  // namespace lockstep

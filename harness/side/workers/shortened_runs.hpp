#pragma once

#include "side/driver.hpp"
#include "side/workers/long_run.hpp"

namespace lockstep {

/// A plain loop that fixes its Iterations can take seconds. Its rounds then run only the first few
/// of them, on all sides at once, and only its long runs have them all.

/// Gives the iterations of such a round, or 0 if the case has too few to gain from it.
std::int64_t shortened_iterations(const std::string& name);

/// Says whether a side that was opened with those, and has given this reply, gains from them.
bool gains_from_shortening(const std::string& name, const protocol::Reply& ready);

/// Takes a job of a case whose sides have been opened with no run.
Sampled take_shortened_job(const ActiveSides& active, CaseJob& job, std::mt19937_64& random);

}  // namespace lockstep

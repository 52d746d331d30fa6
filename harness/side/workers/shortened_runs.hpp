#pragma once

#include "side/driver.hpp"
#include "side/workers/long_run.hpp"

namespace lockstep {

/// Says whether a side that was opened with its `shortened_iterations`, and has given this reply,
/// gains from them.
bool gains_from_shortening(const std::string& name, const protocol::Reply& ready);

/// Takes a job of a case whose sides have been opened with no run.
Sampled take_shortened_job(const ActiveSides& active, CaseJob& job, std::mt19937_64& random);

}  // namespace lockstep

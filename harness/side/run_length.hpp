#pragma once

#include <cstdint>
#include <string>

#include "model/samples.hpp"

/// A benchmark that fixes its Iterations can take seconds. Its rounds then run only the first few
/// of them, and only its long runs have them all.
namespace lockstep {

/// This says how much of such a run each round has.
enum class RunLength { untried, whole, shortened };

/// Gives the iterations of a shortened round, or 0 if the case has too few to gain from it.
std::int64_t shortened_iterations(const std::string& name);

/// Gives the time of all the case's iterations, at the pace of a shortened run.
double seconds_of_whole_run(const std::string& name, const Sample& shortened);

bool is_worth_shortening(const std::string& name, const Sample& shortened);

}  // namespace lockstep

#pragma once

#include <string>
#include <vector>

#include "explain/samples.hpp"
#include "model/explanation.hpp"

namespace lockstep::explain {

/// Says what happens in a step on either side, those that changed first.
std::vector<CountRow> counts_in(const Profiles& profiles);

/// Says what the counts of a tally such as "fence/" or "mpi/MPI_Wait" are called.
std::string count_name(const std::string& tally);
std::string bytes_name(const std::string& tally);

}  // namespace lockstep::explain

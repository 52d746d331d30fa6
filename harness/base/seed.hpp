#pragma once

#include <cstdint>

/// All of a run's random choices follow from one seed, which --seed sets and every answer holds.
namespace lockstep {

/// It is drawn at random, unless `set_run_seed` has named it.
std::uint32_t run_seed();
void set_run_seed(std::uint32_t seed);

/// Gives each measurement a seed of its own, so that a second one is independent of the first.
std::uint64_t next_seed();

}  // namespace lockstep

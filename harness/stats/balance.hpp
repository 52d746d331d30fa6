#pragma once

#include <functional>
#include <vector>

#include "model/comparison.hpp"

/// This file leads from the adapters' counters to whether one has gone idle. docs/mpi.md gives the
/// rules.
namespace lockstep::stats {

/// Names the management adapters. If it is empty, they are guessed.
using IsManagement = std::function<bool(const std::string& name)>;

/// Says what went through one host's adapters between two readings.
Traffic traffic_between(const std::string& host, const std::vector<AdapterCounters>& before,
                        const std::vector<AdapterCounters>& after, const IsManagement& named = {});

/// Adds up the adapters of one name over all hosts, for figures that outlive an allocation.
Traffic summed_by_name(const Traffic& traffic);

/// Gives, for each adapter, the least that any survey saw. Other jobs only ever add to a counter.
Traffic least_of(const std::vector<Traffic>& surveys);

/// This says how many surveys in a row must find an adapter idle.
inline constexpr std::size_t surveys_to_confirm = 5;

/// Surveys of the two sides are paired by index. An adapter is `undecided` while all of them so far
/// say that it has gone idle, but they are too few.
std::vector<AdapterChange> judge_balance(const std::vector<Traffic>& before,
                                         const std::vector<Traffic>& after);

}  // namespace lockstep::stats

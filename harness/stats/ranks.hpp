#pragma once

#include <optional>
#include <vector>

#include "model/comparison.hpp"
#include "model/samples.hpp"

namespace lockstep::stats {

/// It gives nothing unless two ranks or more took part. A straggler took half as long again as the
/// median rank in each of three rounds or more. A case whose attribute "ranks" is "unequal" has
/// none.
std::optional<Spread> spread_of(const SideSeries& series);

/// A side's peak memory over all its cases: for each of its first rounds, each rank's bytes.
using Peaks = std::vector<std::vector<std::int64_t>>;

Peaks peaks_of(const std::vector<const SideSeries*>& cases);

/// Gives each rank's median over the rounds.
std::vector<std::int64_t> typical_peaks(const Peaks& peaks);

/// Judges rank by rank or, if their numbers differ, the largest with the largest. It is `slower` if
/// a rank is past the limit in every round, `same` if none typically is, and otherwise `undecided`.
MemoryChange judge_memory(const Peaks& before, const Peaks& after,
                          const std::optional<MemoryLimit>& limit);

}  // namespace lockstep::stats

#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "study/bisect/revision_comparer.hpp"

namespace lockstep::search {

/// These give orders of the places strictly between `low` and `high`.

/// Gives the middle, then the quarters, then the eighths. However few are taken, they narrow any
/// jump most.
std::vector<std::size_t> coarse_to_fine(std::size_t low, std::size_t high);

/// Says where to cut: the middle, and if that is broken, ever further from it, since broken commits
/// come in runs. All the others follow.
std::vector<std::size_t> places_to_cut(std::size_t low, std::size_t high);

/// This file leads from the ends of a history to its culprits. docs/bisect.md gives the reasoning.

struct SearchRoutes {
  /// These are the lines to search, each for what those before it left unexplained. The last runs
  /// from the good end to the bad one.
  std::vector<RevisionList> routes;

  /// If the jump between two neighbours is a merge, this gives the branches that it brings in.
  std::function<std::vector<RevisionList>(const Revision& from, const Revision& to)> branches =
      [](const Revision&, const Revision&) { return std::vector<RevisionList>(); };
};

/// Fills in the verdict, the ends, the findings and what is wanted. What was found stays in
/// `bisection` if the comparer throws.
void find_culprits(const SearchRoutes& paths, ComparisonCache& cache, Bisection& bisection);

}  // namespace lockstep::search

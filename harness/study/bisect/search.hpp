#pragma once

#include <functional>

#include "study/bisect/comparison_cache.hpp"

/// From the ends of a history to its culprits. docs/bisect.md gives the reasoning.
namespace lockstep::search {

struct SearchRoutes {
  /// The lines to search, each for what those before it left unexplained. The last runs from the
  /// good end to the bad one.
  std::vector<RevisionList> routes;

  /// If the step between two neighbours is a merge, the branches that it brings in.
  std::function<std::vector<RevisionList>(const Revision& from, const Revision& to)> branches =
      [](const Revision&, const Revision&) { return std::vector<RevisionList>(); };
};

/// Fills in the verdict, the ends, the findings and what is wanted. What was found stays in
/// `bisection` if the comparer throws.
void find_culprits(const SearchRoutes& paths, ComparisonCache& cache, Bisection& bisection);

}  // namespace lockstep::search

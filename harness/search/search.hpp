#pragma once

#include <functional>

#include "search/notebook.hpp"

/// From the ends of a history to its culprits. docs/bisect.md gives the reasoning.
namespace lockstep::search {

struct Course {
  /// The lines to search, each for what those before it left unexplained. The last runs from the
  /// good end to the bad one.
  std::vector<Line> routes;

  /// If the step between two neighbours is a merge, the branches that it brings in.
  std::function<std::vector<Line>(const Stop& from, const Stop& to)> branches =
      [](const Stop&, const Stop&) { return std::vector<Line>(); };
};

/// Fills in the verdict, the ends, the findings and what is wanted. What was found stays in
/// `bisection` if the examiner throws.
void find_culprits(const Course& course, Notebook& notebook, Bisection& bisection);

}  // namespace lockstep::search

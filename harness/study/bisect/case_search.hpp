#pragma once

#include <array>
#include <span>

#include "study/bisect/search.hpp"

namespace lockstep::search {

/// Follows one case's change down to the jumps that make it up.
class CaseSearch {
 public:
  /// `moved` are all the cases that a culprit is confirmed with; `total` is this one's, end to end.
  CaseSearch(const SearchRoutes& paths, ComparisonCache& cache, Bisection& bisection,
             const std::vector<std::string>& moved, const CaseChange& total);

  /// Says whether the findings so far, which may be other cases', account for the change.
  bool is_explained() const;

  /// Returns how much of the change it found on the line. `merge` is the one that brought it in.
  double explore(const RevisionList& line, const std::string& merge = "");

 private:
  /// A part of a line, both ends included.
  using Range = std::span<const Revision>;

  struct Segment {
    Range range;
    CaseChange change;
    bool found = false;  ///< If not, it is too small to follow, but such parts can add up.
  };

  struct Walk {
    std::string merge;
    std::vector<Segment> parts;  ///< They tile the line.
  };

  std::optional<Range> usable_part(const RevisionList& line);
  bool narrow(Range range, double size, Walk& walk);
  std::optional<std::array<Segment, 2>> halve(Range range, double boundary);
  bool confirm(Range range, Walk& walk);
  bool lies_in_branches(Range jump, double size);
  double weigh_remainder(std::span<const Segment> parts, const std::string& merge);
  void report(Culprit::Kind kind, Range range, std::vector<CaseChange> changes,
              const std::string& merge);
  bool want_unbuilt(Range range);
  std::vector<CaseChange> ask(Query::Purpose purpose, Range range);

  const SearchRoutes& paths_;
  ComparisonCache& cache_;
  Bisection& bisection_;
  const std::vector<std::string>& moved_;
  const CaseChange& total_;
  double min_jump_;
  Properties failures_;  ///< These revisions start, but cannot run this case.
};

/// A jump may cost another case far more than the one that led the search to it. That one then
/// comes first, as it is what the report and the profile are about.
Culprit led_by_largest(Culprit finding);

}  // namespace lockstep::search

#pragma once

#include <array>
#include <span>

#include "search/search.hpp"

namespace lockstep::search {

/// Follows one case's shift down to the steps that make it up.
class Pursuit {
 public:
  /// `moved` are all the cases that a culprit is confirmed with; `total` is this one's, end to end.
  Pursuit(const Course& course, Notebook& notebook, Bisection& bisection,
          const std::vector<std::string>& moved, const Shift& total);

  /// Whether the findings so far, which may be other cases', account for the shift.
  bool is_explained() const;

  /// Returns how much of the shift it found on the line. `merge` is the one that brought it in.
  double explore(const Line& line, const std::string& merge = "");

 private:
  /// A part of a line, both ends included.
  using Stretch = std::span<const Stop>;

  struct Part {
    Stretch stretch;
    Shift shift;
    bool found = false;  ///< If not, it is too small to follow, but such parts can add up.
  };

  struct Walk {
    std::string merge;
    std::vector<Part> parts;  ///< They tile the line.
  };

  std::optional<Stretch> usable_part(const Line& line);
  bool narrow(Stretch stretch, double size, Walk& walk);
  std::optional<std::array<Part, 2>> halve(Stretch stretch, double boundary);
  bool confirm(Stretch stretch, Walk& walk);
  bool lies_in_branches(Stretch step, double size);
  double weigh_remainder(std::span<const Part> parts, const std::string& merge);
  void report(Finding::Kind kind, Stretch stretch, std::vector<Shift> shifts,
              const std::string& merge);
  bool want_unbuilt(Stretch stretch);
  std::vector<Shift> ask(Question::Purpose purpose, Stretch stretch);

  const Course& course_;
  Notebook& notebook_;
  Bisection& bisection_;
  const std::vector<std::string>& moved_;
  const Shift& total_;
  double least_step_;
  Facts failures_;  ///< Stops that start, but cannot run this case.
};

}  // namespace lockstep::search

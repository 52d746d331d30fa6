#pragma once

#include <string>
#include <vector>

#include "measure/engine.hpp"
#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Gives a text such as "45 s" or "3.5 minutes".
std::string as_duration(double seconds);

/// This is the budget of one comparison. Unless the user named one, it grows to fit a suite that
/// can be decided in minutes. Whenever the usual one is too short, the user is told at once.
class ComparisonBudget {
 public:
  /// It starts from what `cases` ordinary cases would need.
  ComparisonBudget(const std::vector<Side>& sides, std::size_t cases, const Method& method);

  Budget budget() const { return {seconds_, overtime_for(seconds_)}; }

  /// Takes the seconds that the cases need at least, as their first rounds have shown.
  Budget revise(double need);

 private:
  void make_room_for(double need);

  std::size_t cases_;
  double seconds_;
  bool may_grow_;
};

/// Names the undecided cases that take far more than their share of the budget, with an entry for
/// lockstep.toml. The result is empty if there are none.
Notes note_on_costly_cases(const Run& run, const Comparison& comparison);

}  // namespace lockstep

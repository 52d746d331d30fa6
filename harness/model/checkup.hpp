#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/note.hpp"
#include "model/finding.hpp"

namespace lockstep {

/// This says how well one case can be compared on this machine.
struct Sensitivity {
  std::string name;
  std::string problem;  ///< This says why it was not measured.
  std::size_t rounds = 0;
  double noise = 0;  ///< This is the sd of one round's log ratio.
  /// It holds nothing if the budget is too short for any verdict.
  std::optional<double> detectable;
  double threshold = 0;
};

struct Diagnosis {
  /// It is "governor", "pinning", "oversubscription", "build", "load", "gpu" or "bias".
  std::string kind;
  std::string symptom;
  std::string remedy;
};

struct Checkup {
  std::string worker;
  Fingerprint fingerprint;
  double budget = 0;
  double seconds = 0;
  std::vector<Sensitivity> cases;  ///< The least sensitive comes first.
  std::vector<Diagnosis> diagnoses;
  Notes notes;
};

}  // namespace lockstep

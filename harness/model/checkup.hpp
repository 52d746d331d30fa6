#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/note.hpp"
#include "model/finding.hpp"

namespace lockstep {

/// How well one case can be compared on this machine.
struct Sensitivity {
  std::string name;
  std::string problem;  ///< Why it was not measured.
  std::size_t rounds = 0;
  double noise = 0;                  ///< Of one round's log ratio, as an sd.
  std::optional<double> detectable;  ///< Nothing if the budget is too short for any verdict.
  double threshold = 0;
};

struct Diagnosis {
  std::string
      kind;  ///< "governor", "pinning", "oversubscription", "build", "load", "gpu" or "bias".
  std::string symptom;
  std::string remedy;
};

struct Checkup {
  std::string worker;
  Fingerprint fingerprint;
  double budget = 0;
  double seconds = 0;
  std::vector<Sensitivity> cases;  ///< The least_sensitive first.
  std::vector<Diagnosis> diagnoses;
  Notes notes;
};

}  // namespace lockstep

#pragma once

#include <string>
#include <vector>

#include "model/samples.hpp"

namespace lockstep {

struct CaseResult {
  std::string name;
  SideSeries series;
  Cost cost;  ///< Over all rounds.
};

/// One side, measured.
struct Result {
  Fingerprint fingerprint;
  std::vector<CaseResult> cases;
  std::vector<std::string> notes;
};

}  // namespace lockstep

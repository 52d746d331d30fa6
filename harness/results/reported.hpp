#pragma once

#include <string>
#include <vector>

#include "results/samples.hpp"

namespace lockstep {

struct ReportedCase {
  std::string name;
  Status status = Status::absent;
  std::string reason;
  Workload workload;
  std::vector<double> costs;  ///< One for each separate run.
  double rounding_error = 0;  ///< The error (sd of the log) from rounding and from repetitions.
  Phases shares;              ///< Of the cost, as fractions.
};

/// What result files, or a program's output, say.
struct Reported {
  std::string source;
  std::string format;  ///< "OSU", or "CSV and OSU".
  Properties facts;
  std::vector<ReportedCase> cases;
  std::vector<std::string> notes;
};

/// The user's word on figures that do not explain themselves.
struct FigureHints {
  std::string regex;
  std::string unit;
  std::optional<bool> more_is_better;
};

}  // namespace lockstep

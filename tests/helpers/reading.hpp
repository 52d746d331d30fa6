#pragma once

#include <gmock/gmock.h>

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "judge/trimmed.hpp"
#include "results/readers/read.hpp"

namespace lockstep::test {

using Figures = std::map<std::string, std::string>;

inline std::string sample(const std::string& name) {
  return read_file(SOURCE_DIR "/tests/samples/" + name).value();
}

inline Reported reported(const std::string& text, const FigureHints& hints = {}) {
  return readers::read_results(text, "x", hints);
}

/// By case: "2.5 MB/s", "2.5 MB/s x3" for three runs, or "skipped".
inline Figures figures(const std::string& text, const FigureHints& hints = {}) {
  Figures all;
  for (const ReportedCase& each : reported(text, hints).cases) {
    std::ostringstream words;
    if (each.status == Status::measured) {
      const Unit& unit = each.workload.unit.value();
      words << unit.figure(stats::median(each.costs)) << " " << unit.name;
      if (each.costs.size() > 1) words << " x" << each.costs.size();
    } else {
      words << (each.status == Status::failed ? "failed" : "skipped");
    }
    all[each.name] = words.str();
  }
  return all;
}

inline std::string refusal(const std::string& text, const FigureHints& hints = {}) {
  try {
    reported(text, hints);
  } catch (const Error& error) {
    return error.code() == ExitCode::usage ? error.full_text() : "the wrong exit code";
  }
  return "no refusal";
}

inline void expect_refusals(const std::vector<std::pair<std::string, std::string>>& faults) {
  for (const auto& [text, message] : faults) {
    EXPECT_THAT(refusal(text), ::testing::HasSubstr(message)) << text.substr(0, 500);
  }
}

}  // namespace lockstep::test

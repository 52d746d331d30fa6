#pragma once

#include <gmock/gmock.h>

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/read.hpp"
#include "stats/estimate.hpp"

namespace lockstep::test {

using Figures = std::map<std::string, std::string>;

inline std::string sample(const std::string& name) {
  return read_file(SOURCE_DIR "/tests/samples/" + name).value();
}

inline Run reported(const std::string& text, const FigureHints& hints = {}) {
  return readers::read_results(text, "x", hints);
}

/// By case: "2.5 MB/s", "2.5 MB/s x3" for three runs, or "skipped".
inline Figures figures(const std::string& text, const FigureHints& hints = {}) {
  Figures all;
  for (const CaseRun& each : reported(text, hints).cases) {
    std::ostringstream words;
    if (each.series.status == Status::measured) {
      const Unit& unit = each.series.workload.unit.value();
      words << unit.figure(stats::median(each.repeats)) << " " << unit.name;
      if (each.repeats.size() > 1) words << " x" << each.repeats.size();
    } else {
      words << (each.series.status == Status::failed ? "failed" : "skipped");
    }
    all[each.name] = words.str();
  }
  return all;
}

inline std::vector<std::string> notes_on(const std::string& text) {
  std::vector<std::string> all;
  for (const Note& note : reported(text).notes) all.push_back(to_string(note));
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

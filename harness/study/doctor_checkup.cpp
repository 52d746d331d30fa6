#include "study/doctor_checkup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/measure.hpp"
#include "side/selection.hpp"
#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"
#include "study/doctor_diagnoses.hpp"

namespace lockstep {
namespace {

constexpr std::size_t enough_rounds = 32;

Sensitivity sensitivity_of(const CaseSeries& series, double scale, const stats::TestPlan& rule,
                           std::vector<Diagnosis>& diagnoses) {
  Sensitivity sensitivity{series.name, "", rounds_of(series), 0, {}, rule.threshold};
  // The side that fails first is either one, and leaves the other with no status or reason.
  for (const SideSeries& side : series.sides) {
    if (side.status == Status::measured) continue;
    if (!side.reason.empty()) {
      sensitivity.problem = side.reason;
      break;
    }
    sensitivity.problem = "it was not measured";
  }
  if (!sensitivity.problem.empty()) return sensitivity;

  const std::vector<double> ratios =
      stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds);
  const auto rounds = static_cast<double>(ratios.size());
  sensitivity.noise = stats::mean_of_rounds(ratios, rule).standard_error * std::sqrt(rounds);
  if (ratios.size() >= static_cast<std::size_t>(stats::looks(rule.placements).front())) {
    sensitivity.detectable = stats::detectable_slowdown(sensitivity.noise, rounds * scale, rule);
  }
  const stats::Judgement judgement = stats::judge(ratios, rule);
  if (judgement.verdict == Verdict::slower || judgement.verdict == Verdict::faster) {
    diagnoses.push_back(
        {"bias",
         fmt::format("{} differs from itself by {:.1f}%.", series.name,
                     100 * std::abs(judgement.ratio.estimate - 1)),
         "That is chance once in 50 runs. If it stays, see whether launches share a "
         "file or a port."});
  }
  return sensitivity;
}

}  // namespace

Checkup diagnose(const Side& side, const Experiment& experiment) {
  Checkup checkup{side.launch.title(),
                  side.fingerprint,
                  experiment.method.budget.count(),
                  0,
                  {},
                  diagnoses_of(side),
                  {}};
  if (const auto load = other_work()) checkup.diagnoses.push_back(*load);

  const std::vector<Side> sides = {side, side};
  const std::vector<std::string> names = select_cases(sides, experiment.selection);
  const std::vector<Run> runs =
      measure(sides, names, experiment, after_rounds(enough_rounds, {checkup.budget}));
  checkup.seconds = runs[0].seconds;
  const double scale = std::max(1.0, checkup.budget / checkup.seconds);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const CaseSeries series{
        names[i], {runs[0].cases[i].series, runs[1].cases[i].series}, runs[0].cases[i].schedule};
    const stats::TestPlan rule{experiment.rules.threshold_for(series),
                               static_cast<int>(names.size()), series.schedule.placements};
    checkup.cases.push_back(sensitivity_of(series, scale, rule, checkup.diagnoses));
  }
  std::ranges::stable_sort(checkup.cases, std::greater(), [](const Sensitivity& each) {
    return each.problem.empty() ? each.detectable.value_or(HUGE_VAL) : -1;
  });
  for (const Note& note : runs[0].notes) {
    if (note.disturbs_gpu) {
      checkup.diagnoses.push_back(
          {"gpu", note.text, "Give each rank a GPU of its own, that is idle and cool."});
    } else {
      checkup.notes.push_back(note);
    }
  }
  return checkup;
}

}  // namespace lockstep

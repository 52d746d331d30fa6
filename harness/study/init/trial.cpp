#include "study/init/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "base/process/progress.hpp"
#include "base/text.hpp"
#include "stats/round_cost.hpp"
#include "stats/trimmed.hpp"
#include "measure/measure.hpp"

namespace lockstep::init {
namespace {

std::string first_clause(const std::string& text) {
  return text.substr(0, text.find_first_of(";\n"));
}

/// One round of one side, for as many cases as the time allows.
void add_costs(const ProbedSide& program, const Experiment& experiment, double seconds,
               std::vector<CaseCost>& cases) {
  const auto is_selected = experiment.selection.matcher();
  std::vector<std::string> names;
  for (const protocol::CaseEntry& entry : program.cases) {
    if (entry.large || !is_selected(entry.name)) continue;
    if (entry.ambiguous) {
      cases.push_back({program.side.name, entry.name, "several benchmarks have this name"});
    } else {
      names.push_back(entry.name);
    }
  }
  if (names.empty()) return;
  const std::vector<Run> runs =
      measure({program}, names, experiment, after_rounds(1, {seconds, 0, false}));
  for (const CaseRun& run : runs.front().cases) {
    CaseCost& cost = cases.emplace_back(CaseCost{program.side.name, run.name});
    cost.threshold = experiment.rules.threshold_for(run.name, run.series.workload);
    cost.round_seconds = 2 * run.schedule.round_seconds;
    cost.stretch_seconds = run.schedule.needs_stretch ? 2 * run.schedule.stretch_seconds : 0;
    if (run.series.status == Status::absent) {
      cost.exclusion = "the trial had no time for it";
    } else if (!run.is_measured()) {
      cost.exclusion = "it did not run: " + first_clause(run.series.reason);
    }
  }
}

void add_noise(const ProbedSide& program, const Experiment& experiment, double seconds,
               std::vector<CaseCost>& cases) {
  constexpr std::size_t fewest_rounds = 4;
  constexpr std::size_t enough_rounds = 2UL * placements_a_cycle;
  std::map<std::string, CaseCost*> own;
  std::vector<std::string> names;
  for (CaseCost& each : cases) {
    if (each.target != program.side.name || !each.exclusion.empty()) continue;
    own[each.name] = &each;
    names.push_back(each.name);
  }
  if (names.empty()) return;
  const auto need = [](const CaseSeries& series) -> std::optional<Need> {
    const bool owes_stretch = series.schedule.needs_stretch && series.sides[1].stretches.empty();
    if (owes_stretch && rounds_of(series) >= placements_a_cycle) return Need{Job::stretch};
    return rounds_of(series) < enough_rounds ? std::optional(Need()) : std::nullopt;
  };
  const std::vector<Run> runs = measure({program, program}, names, experiment, {need, {seconds}});
  for (std::size_t i = 0; i < names.size(); ++i) {
    CaseCost& cost = *own.at(names[i]);
    const CaseRun& after = runs[1].cases[i];
    const std::vector<double> ratios =
        stats::log_ratios(runs[0].cases[i].series.rounds, after.series.rounds);
    if (ratios.size() < fewest_rounds || !after.is_measured() || !runs[0].cases[i].is_measured()) {
      const std::string reason = first_clause(after.series.reason + runs[0].cases[i].series.reason);
      cost.exclusion = reason.empty() ? too_costly : "it did not run: " + reason;
      continue;
    }
    cost.noise = stats::trimmed_mean(ratios).standard_error * std::sqrt(ratios.size());
    cost.round_seconds = after.schedule.round_seconds;
    cost.stretch_seconds = after.schedule.needs_stretch ? after.schedule.stretch_seconds : 0;
    if (!after.series.stretches.empty()) cost.stretch_noise = after.series.stretches.front().error;
  }
}

}  // namespace

std::vector<CaseCost> try_cases(const std::vector<ProbedSide>& programs,
                                const Experiment& experiment, double seconds) {
  std::vector<CaseCost> cases;
  const Clock::time_point start = Clock::now();
  for (std::size_t i = 0; i < programs.size(); ++i) {
    announce(fmt::format("timing {}: {}", programs[i].side.name,
                         counted(programs[i].cases.size(), "case")));
    const double left = std::max(0.0, seconds - Seconds(Clock::now() - start).count());
    add_costs(programs[i], experiment, left / static_cast<double>(programs.size() - i), cases);
  }
  fit_into(cases, seconds);  // As if there were no noise.

  std::map<std::string, double> shares;
  double whole = 0;
  for (const CaseCost& each : cases) {
    const double cost = each.exclusion.empty() ? each.seconds_to_clear(each.threshold, 1) : 0;
    shares[each.target] += cost;
    whole += cost;
  }
  for (const ProbedSide& program : programs) {
    if (shares[program.side.name] == 0) continue;
    announce("comparing " + program.side.name + " with itself");
    add_noise(program, experiment, 2 * seconds * shares[program.side.name] / whole, cases);
  }
  return cases;
}

}  // namespace lockstep::init

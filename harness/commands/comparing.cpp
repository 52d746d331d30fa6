#include "commands/comparing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "commands/budget.hpp"
#include "commands/network.hpp"
#include "commands/running.hpp"
#include "judge/curves.hpp"
#include "judge/kernel_resources.hpp"
#include "judge/memory.hpp"
#include "judge/paired.hpp"
#include "measure/selection.hpp"

namespace lockstep {
namespace {

/// Says at once that a case is slower, as the others may take minutes to settle.
class EarlyReport {
 public:
  EarlyReport(const Settings& settings, bool others_follow)
      : settings_(settings), others_follow_(others_follow) {}

  void consider(const CaseSeries& pair, const judge::Criteria& criteria) {
    const auto rounds = static_cast<int>(rounds_of(pair));
    if (!others_follow_ || announced_.contains(pair.name) ||
        !std::ranges::binary_search(stats::looks(pair.placements), rounds)) {
      return;
    }
    const CaseVerdict row = judge::verdict_of(pair, criteria);
    if (row.verdict != Verdict::slower) return;
    announced_.insert(pair.name);
    settings_.progress(fmt::format("{} costs {:.1f}% more; going on with the other cases", row.name,
                                   100 * (row.ratio.value().estimate - 1)),
                       true);
  }

 private:
  const Settings& settings_;
  bool others_follow_;
  std::set<std::string> announced_;
};

void name_costly_cases(Comparison& comparison, const Measurement& measurement) {
  std::vector<std::string> open;
  for (const CaseVerdict& row : comparison.cases) {
    if (row.verdict == Verdict::undecided) open.push_back(row.name);
  }
  const std::string note = note_on_costly_cases(measurement, open, Seconds(comparison.budget));
  if (!note.empty() && comparison.source == Source::workers) comparison.notes.push_back(note);
}

/// A side that stages its device buffers on the host does other work than one that does not.
void warn_of_transports(Comparison& comparison) {
  std::map<std::pair<std::string, std::string>, int> changes;
  for (const CaseVerdict& row : comparison.cases) {
    const std::string before = attribute_of(row.old_side, "transport");
    const std::string after = attribute_of(row.new_side, "transport");
    if (!before.empty() && !after.empty() && before != after) ++changes[{before, after}];
  }
  for (const auto& [transports, cases] : changes) {
    comparison.notes.push_back(fmt::format(
        "Warning: the sides hand their buffers to MPI differently in {}: {} on the old side, {} on "
        "the new. LOCKSTEP_GPU_AWARE_MPI=1 or 0 makes them agree.",
        counted(cases, "case"), transports.first, transports.second));
  }
}

/// A peak is the whole launch's, so with new cases, the others are run again without them.
void judge_memory(Comparison& comparison, const std::vector<ProbedSide>& pair,
                  const Settings& settings) {
  std::vector<CaseSeries> common;
  std::vector<std::string> names;
  bool same_work = true;
  for (const CaseVerdict& row : comparison.cases) {
    same_work = same_work && (row.verdict != Verdict::new_case || row.basis != Basis::live);
    if (!row.ratio) continue;
    names.push_back(row.name);
    common.emplace_back().sides = {row.old_side, row.new_side};
  }
  if (common.empty()) return;
  if (!same_work && settings.memory_limit) {
    const auto need = [](const CaseSeries& series) {
      constexpr std::size_t rounds = 3;
      return rounds_of(series) < rounds ? std::optional(Need()) : std::nullopt;
    };
    common = measure_undisturbed(pair, names, settings, {need, {comparison.budget}}).cases;
  }
  std::vector<const SideSeries*> before;
  std::vector<const SideSeries*> after;
  for (const CaseSeries& series : common) {
    before.push_back(&series.sides.front());
    after.push_back(&series.sides.back());
  }
  comparison.memory =
      stats::judge_memory(stats::peaks_of(before), stats::peaks_of(after), settings.memory_limit);
}

/// Wall time does not tell work that was done from work that was given up, with exit code 0.
void doubt_sudden_end(CaseVerdict& row, const ProbedSide& new_side) {
  constexpr double time_to_start_a_shell = 0.01;
  if (row.name != "wall" || new_side.figure == Figure::output || !row.ratio) return;
  const bool ends_at_once = row.ratio->estimate < 0.2 && row.new_seconds < time_to_start_a_shell;
  if (!ends_at_once && row.ratio->estimate >= 0.1) return;
  row.verdict = ends_at_once ? Verdict::failed : Verdict::undecided;
  row.reason = fmt::format(
      "ended {} on the new side, which may not have done its work. --figure output or "
      "--regex would go by what it prints{}",
      ends_at_once ? "at once" : "over ten times sooner", new_side.last_words);
}

}  // namespace

Source source_of(const Side& side) {
  return side.command.empty() ? Source::workers : Source::commands;
}

std::vector<LiveComparison> compare_with_first(const std::vector<ProbedSide>& sides,
                                               const std::vector<std::string>& names,
                                               const Settings& settings, int questions) {
  const int tests = questions * static_cast<int>(names.size() * (sides.size() - 1));
  const double budget = budget_for(sides, names.size(), settings).count();
  EarlyReport early(settings,
                    sides.size() == 2 && names.size() > 1 && sides.front().side.command.empty());
  const auto need = [&](const CaseSeries& pair) {
    const judge::Criteria criteria{settings.threshold_for(pair.name), tests};
    early.consider(pair, criteria);
    return judge::need_of(pair, criteria);
  };
  const Measurement measurement =
      measure_undisturbed(sides, names, settings, {need, {budget, overtime_for(budget)}});

  std::vector<LiveComparison> all;
  const ProbedSide& old_side = sides.front();
  const Result old_result = result_of(measurement, 0, old_side);
  TrafficJudge traffic(old_side, old_result, settings);
  for (std::size_t side = 1; side < sides.size(); ++side) {
    const ProbedSide& new_side = sides[side];
    Comparison comparison;
    comparison.source = source_of(new_side.side);
    comparison.old_name = old_side.side.title();
    comparison.new_name = new_side.side.title();
    comparison.old_fingerprint = old_side.fingerprint;
    comparison.new_fingerprint = new_side.fingerprint;
    comparison.old_hosts = old_side.hosts;
    comparison.new_hosts = new_side.hosts;
    comparison.notes = measurement.notes;
    comparison.alternated = measurement.alternated;
    comparison.seconds = measurement.seconds;
    comparison.overhead = measurement.overhead;
    comparison.budget = budget;
    for (CaseSeries pair : measurement.cases) {
      if (sides.size() > 2 && !old_side.has_case(pair.name) && !new_side.has_case(pair.name))
        continue;
      pair.sides = {pair.sides.front(), pair.sides[side]};
      comparison.cases.push_back(
          judge::verdict_of(pair, {settings.threshold_for(pair.name), tests}));
      if (comparison.source == Source::commands)
        doubt_sudden_end(comparison.cases.back(), new_side);
    }
    name_costly_cases(comparison, measurement);
    warn_of_transports(comparison);
    resources::add_to_timed(comparison, old_side.resources, new_side.resources, settings.limits);
    sort_worst_first(comparison.cases);
    comparison.curves = stats::curves_of(comparison.cases);
    judge_memory(comparison, {old_side, new_side}, settings);
    if (settings.survey_network) traffic.add_verdicts(comparison, new_side);
    all.push_back({comparison, old_result, tests});
  }
  return all;
}

LiveComparison compare(const ProbedSide& old_side, const ProbedSide& new_side,
                       const Settings& settings, int questions) {
  const std::vector<ProbedSide> sides = {old_side, new_side};
  return compare_with_first(sides, select_cases(sides, settings), settings, questions).front();
}

CaseVerdict screen(const std::vector<ProbedSide>& pair, const std::string& name, double boundary,
                   const Settings& settings) {
  const auto need = [&](const CaseSeries& series) {
    return judge::need_to_place(series, boundary);
  };
  const Measurement measurement =
      measure_undisturbed(pair, {name}, settings, {need, {settings.budget.count()}});
  return judge::verdict_of(measurement.cases.front(), {boundary, 1});
}

}  // namespace lockstep

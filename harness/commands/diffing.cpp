#include "commands/diffing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "judge/curves.hpp"
#include "judge/drift.hpp"
#include "judge/paired.hpp"
#include "measure/selection.hpp"

namespace lockstep {
namespace {

struct Pair {
  const ReportedCase* before = nullptr;
  const ReportedCase* after = nullptr;
};

/// What the verdicts rested on.
struct Grounds {
  bool has_history = false;
  std::size_t assumed = 0;
  std::vector<double> learnt_errors;
  std::size_t most_old_runs = 0;
  std::size_t most_new_runs = 0;
};

void fill_side(const ReportedCase* reported, SideSeries& series, std::optional<double>& cost,
               Phases& phases) {
  if (reported == nullptr) return;
  series = series_of(*reported);
  if (series.status != Status::measured) return;
  cost = stats::median(reported->costs);
  for (const auto& [name, share] : reported->shares) phases[name] = share * *cost;
}

CaseVerdict judge_pair(const std::string& name, const Pair& pair, const stats::Rule& rule,
                       double noise, const stats::Estimate& drift, Grounds& grounds) {
  CaseVerdict row;
  row.name = name;
  row.basis = Basis::stored;
  row.threshold = rule.threshold;
  fill_side(pair.before, row.old_side, row.old_seconds, row.old_phases);
  fill_side(pair.after, row.new_side, row.new_seconds, row.new_phases);
  if (row.old_side.status == Status::failed) {  // That is past, and says nothing of the new side.
    row.old_side.status = Status::skipped;
  }
  if (judge::judge_incomparable(row)) return row;

  const auto [estimate, is_learnt] =
      stats::change_between(pair.before->costs, pair.after->costs,
                            std::hypot(pair.before->rounding_error, pair.after->rounding_error),
                            noise, stats::false_alarm_rate / rule.tests, drift);
  grounds.has_history = grounds.has_history || drift.degrees_of_freedom > 0;
  const stats::Judgement judgement = stats::judge(estimate, rule, 1);
  row.verdict = judgement.verdict;
  row.ratio = judgement.ratio;
  if (row.old_phases.empty()) row.new_phases.clear();
  if (row.new_phases.empty()) row.old_phases.clear();

  if (is_learnt) grounds.learnt_errors.push_back(estimate.standard_error);
  grounds.assumed += is_learnt ? 0 : 1;
  grounds.most_old_runs = std::max(grounds.most_old_runs, pair.before->costs.size());
  grounds.most_new_runs = std::max(grounds.most_new_runs, pair.after->costs.size());
  return row;
}

std::string describe(const Grounds& grounds, double noise, int tests) {
  std::vector<std::string> sentences;
  const std::size_t learnt = grounds.learnt_errors.size();
  const std::string runs =
      fmt::format("{} old and {} new runs", grounds.most_old_runs, grounds.most_new_runs);
  if (learnt > 0) {
    sentences.push_back(
        fmt::format("The noise was learnt from {}{}: typically {:.1f}% (sd) of a change. Runs made "
                    "back to back "
                    "understate it.",
                    grounds.has_history ? "the history" : runs,
                    grounds.assumed > 0 ? " for " + counted(learnt, "case") : "",
                    100 * stats::median(grounds.learnt_errors)));
  }
  if (grounds.assumed == 0) return join(sentences, " ");
  if (grounds.most_old_runs == 1 && grounds.most_new_runs == 1) {
    sentences.emplace_back("One run a side carries no noise estimate.");
  } else if (learnt == 0) {
    sentences.push_back(runs + " are too few to learn the noise from.");
  }
  const stats::Estimate assumed{0, noise, 1e6};
  sentences.push_back(
      fmt::format("{} runs of the same code are assumed to differ by {:g}% (sd), which --noise "
                  "sets. With {}, it "
                  "then takes {:.0f}% more time to count as slower.",
                  learnt > 0 ? "For the others, two" : "Two", 100 * noise, counted(tests, "case"),
                  100 * std::expm1(assumed.margin(stats::false_alarm_rate / tests))));
  return join(sentences, " ");
}

[[noreturn]] void fail_without_common_case(const Reported& before, const Reported& after) {
  const auto sample = [](const Reported& side) {
    return fmt::format("\n  {} has {}, such as {}", side.source, counted(side.cases.size(), "case"),
                       side.cases.front().name);
  };
  throw Error(ExitCode::usage, "the sides have no case in common:" + sample(before) + sample(after),
              "Compare results of the same benchmark, run in the same shape.");
}

}  // namespace

Comparison diff(const Reported& before, const Reported& after, const Settings& settings) {
  std::map<std::string_view, Pair> pairs;
  std::vector<const std::string*> names;
  for (const ReportedCase& each : before.cases) {
    pairs[each.name].before = &each;
    names.push_back(&each.name);
  }
  int tests = 0;
  for (const ReportedCase& each : after.cases) {
    Pair& pair = pairs[each.name];
    pair.after = &each;
    if (pair.before == nullptr) names.push_back(&each.name);
    tests += pair.before == nullptr ? 0 : 1;
  }
  if (tests == 0) fail_without_common_case(before, after);

  Comparison comparison;
  comparison.source = Source::files;
  comparison.old_name = before.source;
  comparison.new_name = after.source;
  comparison.old_fingerprint = fingerprint_of(before);
  comparison.new_fingerprint = fingerprint_of(after);
  comparison.notes = before.notes;
  for (const std::string& note : after.notes) {
    if (std::ranges::count(before.notes, note) == 0) comparison.notes.push_back(note);
  }
  const double noise = settings.noise.value_or(stats::assumed_noise);
  Drifts drifts = settings.drifts(comparison.new_fingerprint);
  Grounds grounds;
  for (const std::string* name : names) {
    comparison.cases.push_back(judge_pair(*name, pairs.at(*name),
                                          {settings.threshold_for(*name), tests}, noise,
                                          drifts[*name], grounds));
    if (pairs.at(*name).after == nullptr)
      comparison.cases.back().reason = after.source + " lacks this case, so it may be cut off";
  }
  comparison.stored_role = describe(grounds, noise, tests);
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
  return comparison;
}

Reported selected(Reported reported, const Settings& settings) {
  if (settings.filter.empty() && settings.rules.exclusions.empty()) return reported;
  const std::string all = counted(reported.cases.size(), "case");
  const auto matches = name_filter(settings);
  std::erase_if(reported.cases, [&](const ReportedCase& each) { return !matches(each.name); });
  if (!reported.cases.empty()) return reported;
  if (settings.filter.empty())
    throw Error(ExitCode::usage, settings.rules.file + " excludes every case");
  throw Error(ExitCode::usage,
              fmt::format("--filter '{}' matches none of the {} in {}", settings.filter, all,
                          reported.source),
              "See their names with: lockstep list " + shell_quote(reported.source));
}

Fingerprint fingerprint_of(const Reported& reported) {
  return {{}, {reported.format + " results", 0, 0, 0}, reported.facts};
}

SideSeries series_of(const ReportedCase& reported) {
  SideSeries series{reported.status, reported.reason, reported.workload, {}};
  series.rounds.reserve(reported.costs.size());
  for (const double cost : reported.costs) series.rounds.push_back({cost, cost, {}});
  return series;
}

}  // namespace lockstep

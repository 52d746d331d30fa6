#include "measure/budget.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "stats/estimate.hpp"

namespace lockstep {
namespace {

/// A TOML string, whatever the text holds.
std::string toml_string(const std::string& text) {
  if (!text.contains('\'')) return "'" + text + "'";
  return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace

std::string as_duration(double seconds) {
  constexpr double minute = 60;
  return seconds < 2 * minute ? std::format("{:.0f} s", std::ceil(seconds))
                              : std::format("{:.1f} minutes", seconds / minute);
}

ComparisonBudget::ComparisonBudget(const std::vector<Side>& sides, std::size_t cases,
                                   const Method& method)
    : cases_(cases),
      seconds_(method.budget.count()),
      may_grow_(method.budget_may_grow && sides.back().min_time > 0) {
  constexpr double untimed_share = 1.3;
  constexpr double rounds_a_side = 0.25;
  const double long_run = untimed_share * protocol::min_time_overshoot * sides.back().min_time;
  make_room_for(static_cast<double>(cases * sides.size()) * (long_run + rounds_a_side));
}

Budget ComparisonBudget::revise(double need) {
  // A little more than the first estimate is not worth a second announcement.
  if (need > seconds_ / 2) make_room_for(need);
  return budget();
}

void ComparisonBudget::make_room_for(double need) {
  constexpr double room_for_noise = 2.5;
  constexpr double max_by_default = 600;
  if (!may_grow_ || room_for_noise * need <= seconds_) return;
  const std::string outlook =
      std::format("{} should take about {}", counted(cases_, "case"), as_duration(need));
  if (need > max_by_default) {
    may_grow_ = false;
    announce(
        std::format("{} to clear. In {}, only slowdowns will be decided, and the other cases "
                    "will fail as not verified; --budget gives more",
                    outlook, as_duration(seconds_)));
    return;
  }
  seconds_ = room_for_noise * need;
  announce(std::format("{}, so the budget is {}", outlook, as_duration(seconds_)));
}

Notes note_on_costly_cases(const Run& run, const Comparison& comparison) {
  const Seconds budget(comparison.budget);
  constexpr std::size_t max_named = 10;
  constexpr double times_the_usual = 5;
  std::vector<double> all;
  all.reserve(run.cases.size());
  for (const CaseRun& each : run.cases) all.push_back(seconds_for_a_verdict(each.schedule));
  const double share = budget.count() / static_cast<double>(all.size());
  const double too_much =
      std::min(budget.count() / 2, std::max(share, times_the_usual * stats::median(all)));

  std::set<std::string> is_open;
  for (const Finding& row : comparison.cases) {
    if (row.verdict == Verdict::undecided) is_open.insert(row.name);
  }
  std::multimap<double, std::string, std::greater<>> costly;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string& name = run.cases[i].name;
    if (all[i] > too_much && is_open.contains(name)) costly.emplace(all[i], name);
  }
  if (costly.empty() || all.size() == 1) return {};

  std::vector<std::string> named;
  std::vector<std::string> patterns;
  for (const auto& [seconds, name] : costly) {
    if (named.size() < max_named) named.push_back(name + " needs " + as_duration(seconds));
    patterns.push_back(pattern_for(name));
  }
  if (costly.size() > max_named) named.push_back(counted(costly.size() - max_named, "more case"));
  return {std::format(
      "Too costly for a budget of {}: {}. Raise --budget, or add this to lockstep.toml:\n"
      "[[exclude]]\ncases = {}\nreason = \"too costly for the gate\"",
      as_duration(budget.count()), join(named, ", "), toml_string(join(patterns, "|")))};
}

}  // namespace lockstep

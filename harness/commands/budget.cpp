#include "commands/budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "judge/sequential.hpp"

namespace lockstep {
namespace {

std::string as_duration(double seconds) {
  constexpr double minute = 60;
  return seconds < 2 * minute ? fmt::format("{:.0f} s", std::ceil(seconds))
                              : fmt::format("{:.1f} minutes", seconds / minute);
}

/// A TOML string, whatever the text holds.
std::string toml_string(const std::string& text) {
  if (text.find('\'') == std::string::npos) return "'" + text + "'";
  return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace

Seconds budget_for(const std::vector<ProbedSide>& sides, std::size_t cases,
                   const Settings& settings) {
  constexpr double untimed_share = 1.3;
  constexpr double rounds_a_side = 0.25;
  constexpr double room_for_noise = 2.5;
  constexpr double most_by_default = 600;
  if (!settings.budget_may_grow || !sides.back().accounts) return settings.budget;
  const double stretch = untimed_share * protocol::min_time_overshoot * sides.back().min_time;
  const double need = static_cast<double>(cases * sides.size()) * (stretch + rounds_a_side);
  if (room_for_noise * need <= settings.budget.count()) return settings.budget;

  const std::string outlook =
      fmt::format("{} should take about {}", counted(cases, "case"), as_duration(need));
  if (need > most_by_default) {
    settings.progress(
        fmt::format("{} to clear. In {}, only slowdowns will be decided; --budget gives more",
                    outlook, as_duration(settings.budget.count())),
        true);
    return settings.budget;
  }
  settings.progress(
      fmt::format("{}, so the budget is {}", outlook, as_duration(room_for_noise * need)), true);
  return Seconds(room_for_noise * need);
}

double seconds_for_a_verdict(const CaseSeries& series) {
  return stats::looks(series.placements).front() * series.quickest_round +
         (series.needs_stretch ? series.stretch_seconds : 0);
}

std::string note_on_costly_cases(const Measurement& measurement,
                                 const std::vector<std::string>& open, Seconds budget) {
  constexpr std::size_t most_named = 10;
  constexpr double times_the_usual = 5;
  std::vector<double> all;
  all.reserve(measurement.cases.size());
  for (const CaseSeries& series : measurement.cases) all.push_back(seconds_for_a_verdict(series));
  const double share = budget.count() / static_cast<double>(all.size());
  const double too_much =
      std::min(budget.count() / 2, std::max(share, times_the_usual * stats::median(all)));

  const std::set<std::string> is_open(open.begin(), open.end());
  std::multimap<double, std::string, std::greater<>> costly;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string& name = measurement.cases[i].name;
    if (all[i] > too_much && is_open.contains(name)) costly.emplace(all[i], name);
  }
  if (costly.empty() || all.size() == 1) return "";

  std::vector<std::string> named;
  std::vector<std::string> patterns;
  for (const auto& [seconds, name] : costly) {
    if (named.size() < most_named) named.push_back(name + " needs " + as_duration(seconds));
    patterns.push_back(pattern_for(name));
  }
  if (costly.size() > most_named) named.push_back(counted(costly.size() - most_named, "more case"));
  return fmt::format(
      "Too costly for a budget of {}: {}. Raise --budget, or add this to lockstep.toml:\n"
      "[[exclude]]\ncases = {}\nreason = \"too costly for the gate\"",
      as_duration(budget.count()), join(named, ", "), toml_string(join(patterns, "|")));
}

}  // namespace lockstep

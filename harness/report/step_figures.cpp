#include "report/step_figures.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace lockstep::report {
namespace {

bool is_rate(const std::string& name) {
  return name.ends_with("/s") || name.ends_with("per_second");
}

std::string describe_counter(const Finding& row, const std::string& name,
                             const std::string& arrow) {
  const auto shown = [&](const CounterValues& counters) {
    return counters.contains(name) ? format_rate(counters.at(name)) : "-";
  };
  const std::string before = shown(row.old_counters);
  const std::string after = shown(row.new_counters);
  return replace_all(name, "_per_second", "/s") + " " +
         (before == after && !is_rate(name) ? after : before + arrow + after);
}

bool counts_own_steps(const Finding& row) {
  return !attribute_of(row.new_side, "iteration").empty();
}

/// Empty if there is none.
std::string main_counter(const Finding& row) {
  const CounterValues& all = row.new_counters;
  auto rate = std::ranges::find_if(all, [](const auto& each) { return is_rate(each.first); });
  if (rate == all.end()) {  // A constant is the same on both sides.
    rate = std::ranges::find_if(all, [&](const auto& each) {
      return row.old_counters.contains(each.first) &&
             row.old_counters.at(each.first) != each.second;
    });
  }
  return counts_own_steps(row) || rate == all.end() ? "" : rate->first;
}

}  // namespace

bool is_shown_by_time(const Finding& row) {
  return !shown_side(row).workload.unit;
}

std::string main_rate(const Finding& row, const std::string& arrow) {
  if (!row.ratio || !is_shown_by_time(row)) return "";
  if (const std::string counter = main_counter(row); !counter.empty())
    return describe_counter(row, counter, arrow);
  if (!counts_own_steps(row)) return "";
  return rate_unit({&row.new_side}) + " " + format_rate(1 / row.old_seconds.value()) + arrow +
         format_rate(1 / row.new_seconds.value());
}

std::string other_counters(const Finding& row) {
  std::vector<std::string> parts;
  for (const auto& counter : row.new_counters) {
    if (counter.first != main_counter(row))
      parts.push_back(describe_counter(row, counter.first, " -> "));
  }
  return parts.empty() ? "" : "counters: " + join(parts, ", ");
}

}  // namespace lockstep::report

#include "report/figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "base/text.hpp"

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

/// The result is empty if there is none.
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

std::string format_interval(const std::optional<CostRatio>& ratio) {
  if (!ratio || !ratio->low || !ratio->high) return "";
  return format_change(*ratio->low) + " to " + format_change(*ratio->high);
}

std::string cell_number(std::size_t index) {
  return "#" + std::to_string(index + 1);
}

std::string rate_unit(const std::vector<const SideSeries*>& cases) {
  std::set<std::string> names;
  for (const SideSeries* series : cases) {
    if (series->status != Status::measured) continue;
    const Properties& attributes = series->workload.attributes;
    names.insert(attributes.contains("iteration") ? attributes.at("iteration") : "iteration");
  }
  return (names.size() == 1 ? *names.begin() : "iteration") + "s/s";
}

std::string own_unit(const SideSeries& series) {
  return series.workload.unit ? series.workload.unit->name : attribute_of(series, "unit");
}

std::string own_unit(const std::vector<const SideSeries*>& cases) {
  std::set<std::string> units;
  for (const SideSeries* series : cases) {
    if (series->status == Status::measured) units.insert(own_unit(*series));
  }
  return units.size() == 1 ? *units.begin() : "";
}

std::string shared_unit(const std::vector<const SideSeries*>& cases) {
  const auto has_unit = [](const SideSeries* each) { return each->workload.unit.has_value(); };
  return std::ranges::any_of(cases, has_unit) ? "figures" : rate_unit(cases);
}

std::string transport_line(const std::vector<const SideSeries*>& cases) {
  std::map<std::string, int> counts;
  for (const SideSeries* series : cases) ++counts[attribute_of(*series, "transport")];
  std::vector<std::string> parts;
  for (const auto& [transport, count] : counts) {
    if (!transport.empty()) parts.push_back(transport + " in " + counted(count, "case"));
  }
  return parts.empty() ? "" : "Buffers for MPI: " + join(parts, ", ");
}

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

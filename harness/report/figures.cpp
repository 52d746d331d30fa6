#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"

namespace lockstep::report {
namespace {

std::string with_digits(double value, int digits) {
  // With room for the last bit, or 100 would read as 100.00 or 100.0 by the way it was computed.
  const int whole_digits = value > 0 && std::isfinite(value)
                               ? static_cast<int>(std::floor(std::log10(value) + 1e-12)) + 1
                               : 1;
  return fmt::format("{:.{}f}", value, std::max(0, digits - whole_digits));
}

}  // namespace

std::string format_interval(const std::optional<CostRatio>& ratio) {
  if (!ratio || !ratio->low || !ratio->high) return "";
  return format_change(*ratio->low) + " to " + format_change(*ratio->high);
}

std::string format_rate(double per_second) {
  if (per_second >= 1e9) return with_digits(per_second / 1e9, 4) + "G";
  if (per_second >= 1e6) return with_digits(per_second / 1e6, 4) + "M";
  return with_digits(per_second, 4);
}

std::string format_bytes(double bytes) {
  if (bytes >= 1e9) return with_digits(bytes / 1e9, 3) + " GB";
  if (bytes >= 1e6) return with_digits(bytes / 1e6, 3) + " MB";
  return bytes >= 1e3 ? with_digits(bytes / 1e3, 3) + " kB" : fmt::format("{:.0f} B", bytes);
}

std::string format_count(double count, const std::string& unit) {
  if (count == 0) return "0";
  if (!unit.empty()) return unit == "B" ? format_bytes(count) : format_duration(count);
  return count >= 100 ? fmt::format("{:.0f}", count) : fmt::format("{:.3g}", count);
}

std::string describe_count(const CountRow& row, const std::string& per) {
  return fmt::format("{} went from {} to {} a {}", row.name, format_count(row.before, row.unit),
                     format_count(row.after, row.unit), per);
}

std::string cell_number(std::size_t index) {
  return "#" + std::to_string(index + 1);
}

std::string format_duration(double seconds) {
  if (seconds >= 1) return with_digits(seconds, 3) + " s";
  if (seconds >= 1e-3) return with_digits(seconds * 1e3, 3) + " ms";
  if (seconds >= 1e-6) return with_digits(seconds * 1e6, 3) + " us";
  return with_digits(seconds * 1e9, 3) + " ns";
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

}  // namespace lockstep::report

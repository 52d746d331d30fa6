#include "model/curve.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <map>

#include "base/text.hpp"

namespace lockstep {
namespace {

struct SizePart {
  std::size_t index;  ///< This is its place among the parts of the name.
  std::string key;
  std::int64_t size;
};

std::optional<SizePart> size_part(const std::vector<std::string>& parts) {
  constexpr std::array not_sizes = {"threads", "iterations", "repeats", "occupancy", "min_time",
                                    "run",     "minimize",   "match",   "table",     "family"};
  std::optional<SizePart> found;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::string& part = parts[i];
    const std::size_t digits = part.find(':') + 1;  // It is 0 if there is no key.
    SizePart candidate{i, part.substr(0, std::max<std::size_t>(digits, 1) - 1), 0};
    const char* end = part.data() + part.size();
    const auto [stop, error] = std::from_chars(part.data() + digits, end, candidate.size);
    if (error != std::errc() || stop != end || std::ranges::contains(not_sizes, candidate.key)) {
      continue;
    }
    if (candidate.key == "bytes" || candidate.key == "size") return candidate;
    if (!found) found = candidate;
  }
  return found;
}

}  // namespace

std::vector<Sweep> sweeps_in(const std::vector<std::string>& names, std::size_t fewest_points) {
  std::vector<Sweep> sweeps;
  std::map<std::string, std::size_t> by_pattern;
  for (const std::string& name : names) {
    std::vector<std::string> parts = split(name, '/');
    const std::optional<SizePart> size = size_part(parts);
    if (!size) {
      sweeps.push_back({name, "", {{0, name}}});
      continue;
    }
    parts[size->index] = size->key + ":*";
    const auto [entry, is_new] = by_pattern.emplace(join(parts, "/"), sweeps.size());
    parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(size->index));
    if (is_new) sweeps.push_back({join(parts, "/"), size->key, {}});
    sweeps[entry->second].points.push_back({size->size, name});
  }
  std::erase_if(sweeps, [&](const Sweep& sweep) { return sweep.points.size() < fewest_points; });
  for (Sweep& sweep : sweeps) std::ranges::sort(sweep.points, {}, &Sweep::Point::size);
  return sweeps;
}

std::string format_size(const std::string& key, std::int64_t size) {
  if (key != "bytes") return (key.empty() ? "" : key + ":") + std::to_string(size);
  constexpr std::array units = {" B", " KiB", " MiB", " GiB"};
  std::size_t unit = 0;
  for (; size > 0 && size % 1024 == 0 && unit + 1 < units.size(); ++unit) size /= 1024;
  return std::to_string(size) + units.at(unit);
}

std::string describe_sizes(const Sweep& sweep, std::int64_t from, std::int64_t to) {
  const bool from_smallest = from == sweep.points.front().size;
  const bool to_largest = to == sweep.points.back().size;
  if (from == to) return "at " + format_size(sweep.key, from);
  if (from_smallest) return to_largest ? "at every size" : "up to " + format_size(sweep.key, to);
  return "from " + format_size(sweep.key, from) +
         (to_largest ? "" : " to " + format_size(sweep.key, to));
}

Unit shown_unit(const std::string& name, const Workload& workload) {
  if (workload.unit) return *workload.unit;
  const SideSeries series{Status::measured, "", workload, {}};
  const double scale = in_own_unit(name, series, 1.0).value_or(0);
  if (scale <= 0) {
    const std::string iteration = attribute_of(series, "iteration");
    return {"", (iteration.empty() ? "iteration" : iteration) + "s/s", true};
  }
  const std::string asked_for = attribute_of(series, "unit");
  return {"", asked_for, asked_for.ends_with("/s"), asked_for.ends_with("/s") ? scale : 1 / scale};
}

std::optional<double> in_own_unit(const std::string& name, const SideSeries& series,
                                  std::optional<double> seconds) {
  if (!seconds) return std::nullopt;
  if (series.workload.unit) return series.workload.unit->figure(*seconds);
  const std::string unit = attribute_of(series, "unit");
  const double streams =
      std::max(1.0, std::strtod(attribute_of(series, "streams").c_str(), nullptr));
  const std::optional<SizePart> size = size_part(split(name, '/'));
  if (unit == "us") return 1e6 * *seconds;
  if (unit == "messages/s") return streams / *seconds;
  if (unit != "MB/s" || !size) return std::nullopt;
  return 1e-6 * streams * static_cast<double>(size->size) / *seconds;
}

}  // namespace lockstep

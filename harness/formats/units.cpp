#include "formats/units.hpp"

#include <map>

#include "base/text.hpp"

namespace lockstep::readers {
namespace {

std::optional<double> seconds_in(std::string word) {
  static const std::map<std::string, double> times = {
      {"ps", 1e-12},   {"ns", 1e-9},        {"nsec", 1e-9},      {"nanosecond", 1e-9},
      {"us", 1e-6},    {"usec", 1e-6},      {"\xC2\xB5s", 1e-6}, {"microsecond", 1e-6},
      {"\xB5s", 1e-6}, {"\xCE\xBCs", 1e-6}, {"ms", 1e-3},        {"msec", 1e-3},
      {"s", 1},        {"sec", 1},          {"second", 1},       {"millisecond", 1e-3},
      {"min", 60},     {"minute", 60},      {"h", 3600},         {"hour", 3600},
      {"day", 86400}};
  word = lower_case(word);
  if (!times.contains(word) && word.size() > 3 && word.ends_with('s')) word.pop_back();
  return times.contains(word) ? std::optional(times.at(word)) : std::nullopt;
}

/// "GiB" is 2^30 of "B".
std::pair<double, std::string> without_multiple(const std::string& amount) {
  static const std::map<std::string, double> multiples = {
      {"", 1},     {"k", 1e3},     {"m", 1e6},     {"g", 1e9},     {"t", 1e12},
      {"p", 1e15}, {"ki", 0x1p10}, {"mi", 0x1p20}, {"gi", 0x1p30}, {"ti", 0x1p40}};
  const std::string lower = lower_case(amount);
  for (const auto& [prefix, factor] : multiples) {
    if (!lower.starts_with(prefix)) continue;
    const std::string base = lower.substr(prefix.size());
    if (amount.substr(prefix.size()) == "B" || base == "byte" || base == "bytes") {
      return {factor, "B"};
    }
    if (base == "b" || base == "bit" || base == "bits") return {factor / 8, "B"};
    if (base == "flop" || base == "flops") return {factor, "flop"};
  }
  return {1, lower};
}

}  // namespace

std::optional<Unit> unit_for(const std::string& unit_name) {
  std::string spelt = replace_all(replace_all(" " + unit_name, "_", " "), " per ", "/");
  const std::string lower = lower_case(spelt);
  if (lower.ends_with("flops")) spelt += "/s";
  if (lower.ends_with("bps")) spelt.replace(spelt.size() - 2, 2, "/s");

  const std::size_t slash = spelt.rfind('/');
  const std::string above = trim(spelt.substr(0, slash));
  const auto period =
      slash < spelt.size() ? seconds_in(trim(spelt.substr(slash + 1))) : std::nullopt;
  // Simulated time is counted in ns a day, which is a rate, and in hours a ns, which is not.
  if (period && *period >= 1) {
    // Seconds a day may be what a simulated day costs, or what a day gains.
    if (seconds_in(above) >= 1e-3) return std::nullopt;
    const auto [factor, base] = without_multiple(above);
    const bool of_iterations = base.empty() || base == "iterations" || base.ends_with("steps");
    return Unit{"rate", unit_name, true, *period / factor, of_iterations ? "s" : "s/" + base};
  }
  const auto seconds = seconds_in(above);
  return seconds ? std::optional(Unit{"time", unit_name, false, *seconds}) : std::nullopt;
}

Unit plain_unit(const std::string& unit_name, bool more_is_better) {
  return {"figure", unit_name, more_is_better, 1,
          (more_is_better ? "1/" : "") + ("(" + unit_name + ")")};
}

std::optional<Unit> unit_for(const std::string& unit_name, const FigureHints& hints) {
  std::optional<Unit> unit = unit_for(unit_name);
  if (!hints.more_is_better || (unit && unit->more_is_better == hints.more_is_better)) {
    return unit;
  }
  return plain_unit(unit_name, *hints.more_is_better);
}

Unit for_messages_of(double bytes, Unit unit) {
  if (unit.cost_unit != "s/B" || bytes <= 0) return unit;
  unit.scale *= bytes;
  unit.cost_unit = "s";
  return unit;
}

}  // namespace lockstep::readers

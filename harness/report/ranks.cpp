
#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t max_adapter_rows = 32;

std::string name_of(const AdapterTraffic& port) {
  return port.host.empty() ? port.name : port.name + " on " + port.host;
}

/// An Ethernet interface that carried nothing is most likely not even plugged in.
bool is_worth_a_row(const AdapterTraffic& port) {
  return port.fabric != "Ethernet" || port.sent != 0 || port.received != 0;
}

std::string format_share(double share) {
  return std::format("{:.1f}%", 100 * share);
}

double busiest_of(double so_far, const AdapterTraffic& port) {
  return std::max({so_far, port.sent.value_or(0), port.received.value_or(0)});
}

TableCell bytes_cell(const std::optional<double>& bytes, double busiest, const std::string& style) {
  return bytes ? TableCell(format_bytes(*bytes)).with_bar(*bytes / busiest, style) : "?";
}

void add_adapters(Section& section, Table table) {
  const std::size_t rows = table.rows.size();
  for (std::size_t i = max_adapter_rows; i < rows; ++i) table.rows[i].detail = Detail::folded;
  section.add(std::move(table));
  if (rows > max_adapter_rows)
    section.add_item(std::format("The other {} are in the --json file.", rows - max_adapter_rows));
}

}  // namespace

void add_stragglers(Section& section, const std::vector<const SideSeries*>& cases,
                    const Hosts& hosts, const std::string& side) {
  std::map<std::vector<int>, std::vector<double>> lags;
  for (const SideSeries* series : cases) {
    if (!series->spread || series->spread->stragglers.empty()) continue;
    lags[series->spread->stragglers].push_back(series->spread->slowest / series->spread->median);
  }
  for (const auto& [ranks, factors] : lags) {
    section.add(Paragraph{std::format(
        "Straggling{}: {}, in {}, by up to {:.1f} times the median rank's time.", side,
        name_ranks(ranks, hosts), counted(factors.size(), "case"), std::ranges::max(factors))});
  }
}

std::string describe_memory(const Comparison& comparison) {
  const MemoryChange& memory = comparison.memory;
  if (memory.old_peak == 0) return "the peak memory of a side is not known.";
  const bool several = memory.new_bytes.size() > 1;
  return std::format(
      "the peak memory{} went from {} to {} ({}){}.",
      several ? " of " + name_ranks({memory.rank}, comparison.new_side.hosts) : "",
      format_bytes(memory.old_peak), format_bytes(memory.new_peak),
      format_change(memory.new_peak / memory.old_peak),
      memory.has_verdict(Verdict::undecided) ? ", but not past its limit in every round" : "");
}

Section traffic_section(const Traffic& traffic) {
  const double busiest = std::accumulate(traffic.begin(), traffic.end(), 1.0, busiest_of);
  Table table{"`>><", {"adapter", "sent", "received", ""}, "adapter"};
  for (const AdapterTraffic& port : traffic) {
    if (!is_worth_a_row(port)) continue;
    std::string state = port.management ? "the management network" : "";
    if (!port.up) state = "its port is down";
    table.add({name_of(port), bytes_cell(port.sent, busiest, "new"),
               bytes_cell(port.received, busiest, "new"), state});
  }
  Section section{"adapters", "Bytes through each adapter", "", Section::Place::body, false};
  add_adapters(section, table);
  return section;
}

Section adapters_section(const Comparison& comparison, Basis basis) {
  std::vector<const AdapterChange*> rows;
  double busiest = 1;
  for (const AdapterChange& row : comparison.adapters) {
    if (row.finding.basis != basis || (!is_worth_a_row(row.before) && !is_worth_a_row(row.after)))
      continue;
    rows.push_back(&row);
    busiest = busiest_of(busiest_of(busiest, row.before), row.after);
  }
  std::ranges::stable_partition(
      rows, [](const auto* row) { return row->finding.verdict == Verdict::slower; });

  Section section{basis == Basis::live ? "adapters" : "stored-adapters",
                  "Has an adapter gone idle?",
                  basis == Basis::live ? "Each side alone, doing the same work:"
                                       : "Today against the baseline, over all hosts:"};
  Table table{
      "`>>>><", {"adapter", "old sent", "new sent", "old received", "new received", ""}, "adapter"};
  for (const AdapterChange* row : rows) {
    const bool idle = row->finding.verdict == Verdict::slower;
    const std::string style = idle ? "slower" : "new";
    TableCell state =
        idle ? TableCell::of(Verdict::slower, row->finding.gates) : row->finding.reason;
    if (idle) state.text = "has gone idle";
    if (idle && row->finding.gates) section.place = Section::Place::cause;
    table.add({name_of(row->before), bytes_cell(row->before.sent, busiest, "old"),
               bytes_cell(row->after.sent, busiest, style),
               bytes_cell(row->before.received, busiest, "old"),
               bytes_cell(row->after.received, busiest, style), state},
              idle ? Detail::summary : Detail::normal);
  }
  add_adapters(section, table);
  return section;
}

std::string idle_adapters(const Comparison& comparison) {
  constexpr std::size_t max_named = 8;
  std::vector<const AdapterChange*> idle;
  for (const AdapterChange& row : comparison.adapters) {
    if (row.finding.gates && row.finding.verdict == Verdict::slower) idle.push_back(&row);
  }
  if (idle.empty()) return "";
  const AdapterChange& first = *idle.front();
  const Quantity& shares = first.finding.quantity.value();
  std::string text = std::format("adapter {} has gone idle, from {} of the bytes {} to {}",
                                 name_of(first.before), format_share(shares.before.value()),
                                 first.finding.reason, format_share(shares.after.value()));
  std::vector<std::string> others;
  for (std::size_t i = 1; i < std::min(idle.size(), max_named); ++i) {
    others.push_back(name_of(idle[i]->before));
  }
  if (idle.size() > max_named) others.push_back(std::format("{} more", idle.size() - max_named));
  return text + (others.empty() ? "" : "; likewise " + join(others, ", ")) + ".";
}

}  // namespace lockstep::report

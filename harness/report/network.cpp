#include "report/network.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_adapter_rows = 32;

std::string name_of(const AdapterTraffic& port) {
  return port.host.empty() ? port.name : port.name + " on " + port.host;
}

std::string bytes_or_unknown(const std::optional<double>& bytes) {
  return bytes ? format_bytes(*bytes) : "?";
}

/// An Ethernet interface that carried nothing is most likely not even plugged in.
bool is_worth_a_row(const AdapterTraffic& port) {
  return port.fabric != "Ethernet" || port.sent != 0 || port.received != 0;
}

std::string rows_left_out(std::size_t rows) {
  if (rows <= most_adapter_rows) return "";
  return fmt::format("  The other {} are in the --json file.\n", rows - most_adapter_rows);
}

std::string format_share(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

}  // namespace

std::string render_traffic(const Traffic& traffic, const Terminal& terminal) {
  Table table("<>><", {"adapter", "sent", "received", ""});
  std::size_t rows = 0;
  for (const AdapterTraffic& port : traffic) {
    if (!is_worth_a_row(port) || ++rows > most_adapter_rows) continue;
    std::string state = port.management ? "the management network" : "";
    if (!port.up) state = "its port is down";
    table.add({name_of(port), bytes_or_unknown(port.sent), bytes_or_unknown(port.received), state});
  }
  return rows == 0 ? "" : "\n" + table.render(terminal) + rows_left_out(rows);
}

std::string render_adapters(const Comparison& comparison, Basis basis, const Terminal& terminal) {
  std::vector<const AdapterVerdict*> rows;
  for (const AdapterVerdict& row : comparison.adapters) {
    if (row.basis == basis && (is_worth_a_row(row.before) || is_worth_a_row(row.after))) {
      rows.push_back(&row);
    }
  }
  if (rows.empty()) return "";
  std::ranges::stable_partition(rows,
                                [](const auto* row) { return row->verdict == Verdict::slower; });

  Table table("<>>>><", {"adapter", "old sent", "new sent", "old received", "new received", ""});
  for (std::size_t i = 0; i < std::min(rows.size(), most_adapter_rows); ++i) {
    const AdapterVerdict& row = *rows[i];
    const bool idle = row.verdict == Verdict::slower;
    table.add({name_of(row.before), bytes_or_unknown(row.before.sent),
               bytes_or_unknown(row.after.sent), bytes_or_unknown(row.before.received),
               bytes_or_unknown(row.after.received), idle ? "has gone idle" : row.reason},
              idle && row.gates ? Style::red : Style::plain);
  }
  return "\n" + terminal.paint("Has an adapter gone idle?", Style::bold) +
         (basis == Basis::live ? " Each side alone, doing the same work:\n"
                               : " Today against the baseline, over all hosts:\n") +
         table.render(terminal) + rows_left_out(rows.size());
}

std::string idle_adapters(const Comparison& comparison) {
  constexpr std::size_t most_named = 8;
  std::vector<const AdapterVerdict*> idle;
  for (const AdapterVerdict& row : comparison.adapters) {
    if (row.gates && row.verdict == Verdict::slower) idle.push_back(&row);
  }
  if (idle.empty()) return "";
  const AdapterVerdict& first = *idle.front();
  std::string text =
      fmt::format("adapter {} has gone idle, from {} of the bytes {} to {}", name_of(first.before),
                  format_share(first.old_share), first.reason, format_share(first.new_share));
  std::vector<std::string> others;
  for (std::size_t i = 1; i < std::min(idle.size(), most_named); ++i) {
    others.push_back(name_of(idle[i]->before));
  }
  if (idle.size() > most_named) others.push_back(fmt::format("{} more", idle.size() - most_named));
  return text + (others.empty() ? "" : "; likewise " + join(others, ", ")) + ".";
}

}  // namespace lockstep

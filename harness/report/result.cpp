#include "report/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/verdict.hpp"
#include "report/resources.hpp"
#include "report/table.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string describe_shares(const Phases& phases) {
  std::vector<std::pair<double, std::string>> parts;
  double total = 0;
  for (const auto& [name, seconds] : phases) {
    parts.emplace_back(seconds, name);
    total += seconds;
  }
  std::ranges::sort(parts, std::greater());
  std::vector<std::string> shares(parts.size());
  std::ranges::transform(parts, shares.begin(), [&](const auto& part) {
    return fmt::format("{} {:.0f}%", part.second, 100 * part.first / total);
  });
  return join(shares, ", ");
}

std::string render(const Ranking& ranking, const Result& result, const Terminal& terminal) {
  const CaseResult& best = result.cases.at(ranking.placings.front().row);
  const auto tied = std::ranges::count(ranking.placings, true, &Placing::tied_for_best);
  Table table("<>>>>><<", {"configuration", rate_unit({&best.series}), "time", "registers",
                           "spill stores (B)", "block", "occupancy", ""});
  bool asks_for_occupancy = false;
  std::size_t fewest_rounds = best.series.rounds.size();
  for (const Placing& placing : ranking.placings) {
    const CaseResult& row = result.cases.at(placing.row);
    fewest_rounds = std::min(fewest_rounds, row.series.rounds.size());
    std::vector<std::string> cells = {row.name.substr(ranking.workload.size() + 1),
                                      format_rate(1 / row.cost.typical),
                                      fmt::format("{:+.1f}%", 100 * (placing.cost_ratio - 1))};
    if (const auto& kernel = row.kernel) {
      cells.insert(cells.end(),
                   {std::to_string(kernel->registers), std::to_string(kernel->spill_store_bytes),
                    format_block_size(*kernel), format_occupancy(*kernel)});
      asks_for_occupancy = asks_for_occupancy || kernel->name.ends_with("/occupancy");
    } else {
      cells.insert(cells.end(), 4, "-");
    }
    cells.emplace_back(placing.tied_for_best ? (tied > 1 ? "tied for best" : "best") : "");
    table.add(std::move(cells), Style::green);
  }
  std::string text = "\n" + terminal.paint(ranking.workload, Style::bold) +
                     ", the fastest first:\n" + table.render(terminal);
  if (asks_for_occupancy) text += "  A desired occupancy can lower the one shown.\n";
  constexpr std::size_t rounds_to_trust = 5;
  if (tied > 1 && fewest_rounds < rounds_to_trust) {
    text += fmt::format("  After only {}, a tie says little. Narrow --filter, or raise --budget.\n",
                        counted(fewest_rounds, "round"));
  }
  return text;
}

}  // namespace

std::string render(const Result& result, const Terminal& terminal) {
  std::vector<const SideSeries*> all;
  bool has_phases = false;
  for (const CaseResult& row : result.cases) {
    all.push_back(&row.series);
    has_phases = has_phases || !row.cost.phases.empty();
  }

  std::set<const CaseResult*> ranked;
  std::string rankings;
  for (const Ranking& ranking : result.rankings) {
    for (const Placing& placing : ranking.placings) ranked.insert(&result.cases.at(placing.row));
    rankings += render(ranking, result, terminal);
  }

  Table table("<>><", {"case", rate_unit(all), "each", has_phases ? "share of the time" : ""});
  for (const CaseResult& row : result.cases) {
    if (ranked.contains(&row)) continue;
    if (row.series.status == Status::measured) {
      table.add({row.name, format_rate(1 / row.cost.mean), format_duration(row.cost.mean),
                 describe_shares(row.cost.phases)});
    } else {
      table.add({row.name, "", "", std::string(to_string(row.series.status))},
                row.series.status == Status::failed ? Style::red : Style::yellow);
      table.add_remark(row.series.reason);
    }
  }
  std::string text = describe(result.fingerprint.shape) + "\n" + transport_line(all) + rankings;
  if (ranked.size() < result.cases.size()) text += "\n" + table.render(terminal);
  for (const std::string& note : result.notes) text += "\nNote: " + note + "\n";
  return text;
}

}  // namespace lockstep

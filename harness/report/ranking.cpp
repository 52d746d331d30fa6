#include "report/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/resources.hpp"
#include "report/table.hpp"

namespace lockstep {

std::string render(const Ranking& ranking, const Result& result, const Terminal& terminal) {
  const CaseResult& best = result.cases.at(ranking.ranked.front().row);
  const auto tied = std::ranges::count(ranking.ranked, true, &RankedCase::tied_for_best);
  const char* title = tied > 1 ? "tied for best" : "best";
  Table table("<>>>>><<", {"configuration", rate_unit({&best.series}), "time", "registers",
                           "spill stores (B)", "block", "occupancy", ""});
  bool asks_for_occupancy = false;
  std::size_t fewest_rounds = best.series.rounds.size();
  for (const RankedCase& entry : ranking.ranked) {
    const CaseResult& row = result.cases.at(entry.row);
    fewest_rounds = std::min(fewest_rounds, row.series.rounds.size());
    std::vector<std::string> cells = {row.name.substr(ranking.workload.size() + 1),
                                      format_rate(1 / (best.cost.typical * entry.cost_ratio)),
                                      fmt::format("{:+.1f}%", 100 * (entry.cost_ratio - 1))};
    if (const auto& kernel = row.kernel) {
      cells.insert(cells.end(),
                   {std::to_string(kernel->registers), std::to_string(kernel->spill_store_bytes),
                    format_block_size(*kernel), format_occupancy(*kernel)});
      asks_for_occupancy = asks_for_occupancy || kernel->name.ends_with("/occupancy");
    } else {
      cells.insert(cells.end(), 4, "-");
    }
    cells.emplace_back(entry.tied_for_best ? title : "");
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

}  // namespace lockstep

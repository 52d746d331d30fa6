#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {

Section ranking_section(const Ranking& ranking, const Run& run) {
  const CaseRun& best = run.cases.at(ranking.ranked.at(0).row);
  const auto tied = std::ranges::count(ranking.ranked, true, &RankedCase::tied_for_best);
  const char* title = tied > 1 ? "tied for best" : "best";
  Table table{"`>>>>><<",
              {"configuration", rate_unit({&best.series}), "time", "registers", "spill stores (B)",
               "block", "occupancy", ""}};
  bool asks_for_occupancy = false;
  std::size_t fewest_rounds = best.series.rounds.size();
  for (const RankedCase& entry : ranking.ranked) {
    const CaseRun& row = run.cases.at(entry.row);
    fewest_rounds = std::min(fewest_rounds, row.series.rounds.size());
    std::vector<TableCell> cells = {
        row.name.substr(ranking.workload.size() + 1),
        TableCell(format_rate(1 / (best.cost.typical * entry.cost_ratio)))
            .with_bar(1 / entry.cost_ratio, entry.tied_for_best ? "faster" : "old"),
        fmt::format("{:+.1f}%", 100 * (entry.cost_ratio - 1))};
    if (const auto& kernel = row.kernel) {
      cells.insert(cells.end(), {registers_cell(*kernel), std::to_string(kernel->spill_store_bytes),
                                 format_block_size(*kernel), occupancy_cell(*kernel)});
      asks_for_occupancy = asks_for_occupancy || kernel->name.ends_with("/occupancy");
    } else {
      cells.insert(cells.end(), 4, "-");
    }
    cells.push_back(TableCell::in_color(entry.tied_for_best ? title : "", Verdict::faster));
    table.add(std::move(cells), Detail::summary);
  }
  Section section{"rankings", ranking.workload, ", the fastest first:", Section::Place::picture};
  section.add(table);
  if (asks_for_occupancy) section.add_item("A desired occupancy can lower the one shown.");
  constexpr std::size_t rounds_to_trust = 5;
  if (tied > 1 && fewest_rounds < rounds_to_trust) {
    section.add_item(
        fmt::format("After only {}, a tie says little. Narrow --filter, or raise --budget.",
                    counted(fewest_rounds, "round")));
  }
  return section;
}

}  // namespace lockstep::report

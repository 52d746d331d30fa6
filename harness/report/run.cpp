
#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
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
    return std::format("{} {:.0f}%", part.second, 100 * part.first / total);
  });
  return join(shares, ", ");
}

using CaseRuns = std::vector<const CaseRun*>;

std::vector<const SideSeries*> series_of(const CaseRuns& rows) {
  std::vector<const SideSeries*> all;
  for (const CaseRun* row : rows) all.push_back(&row->series);
  return all;
}

Table timing_table(const CaseRuns& rows) {
  const std::string unit = own_unit(series_of(rows));
  const bool has_phases =
      std::ranges::any_of(rows, [](auto* row) { return !row->cost.phases.empty(); });
  const bool has_spread = !has_phases && std::ranges::any_of(rows, [](auto* row) {
    return row->series.spread.has_value();
  });
  const std::string last_heading = has_spread ? "fastest to slowest rank" : "";
  Table table{"`>><",
              {"case", unit.empty() ? shared_unit(series_of(rows)) : unit, "each",
               has_phases ? "share of the time" : last_heading}};
  for (const CaseRun* row : rows) {
    const SideSeries& series = row->series;
    if (!row->is_measured()) {
      const bool has_failed = series.status == Status::failed;
      table.add({row->name, "", "",
                 TableCell::in_color(std::string(to_string(series.status)),
                                     has_failed ? Verdict::failed : Verdict::skipped)},
                has_failed ? Detail::summary : Detail::normal);
      table.add_remark(series.reason);
      continue;
    }
    table.add({row->name, format_figure(row->name, series, row->cost.mean, unit),
               is_in_seconds(series) ? format_duration(row->cost.mean) : "",
               has_spread && series.spread ? format_duration(series.spread->fastest) + " to " +
                                                 format_duration(series.spread->slowest)
                                           : describe_shares(row->cost.phases)},
              Detail::summary);
  }
  return table;
}

/// Each sweep over bytes gets a table in its own unit, after the other cases.
Section timing_section(const CaseRuns& rows) {
  std::vector<std::string> names;
  std::map<std::string_view, const CaseRun*> unshown;
  for (const CaseRun* row : rows) {
    names.push_back(row->name);
    unshown[row->name] = row;
  }
  Section section{"cases", "Cases", "", Section::Place::body, false};
  for (const Sweep& sweep : sweeps_in(names)) {
    if (sweep.key != "bytes") continue;
    CaseRuns own;
    for (const Sweep::Point& point : sweep.points) {
      own.push_back(unshown.at(point.name));
      unshown.erase(point.name);
    }
    const std::string& reason = own.front()->series.reason;
    if (std::ranges::all_of(own, [&](const CaseRun* row) {
          return row->series.status == Status::skipped && row->series.reason == reason;
        })) {
      section.add_item(std::format("{}: skipped at every size: {}", sweep.name, reason));
    } else {
      section.add(timing_table(own));
    }
  }
  CaseRuns others = rows;
  std::erase_if(others, [&](const CaseRun* row) { return !unshown.contains(row->name); });
  section.blocks.insert(section.blocks.begin(), timing_table(others));
  return section;
}

Section memory_section(const Run& run, const std::vector<const SideSeries*>& cases) {
  Section section{"ranks", "Ranks and memory", "", Section::Place::body, false};
  if (run.peak_bytes.empty()) return section;
  const auto largest = std::ranges::max_element(run.peak_bytes);
  const int rank = static_cast<int>(largest - run.peak_bytes.begin());
  add_stragglers(section, cases, run.hosts);
  section.add(Paragraph{"Peak memory: " + format_bytes(static_cast<double>(*largest)) +
                        (run.peak_bytes.size() > 1 ? ", in " + name_ranks({rank}, run.hosts) : "") +
                        "."});
  return section;
}

}  // namespace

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
        std::format("{:+.1f}%", 100 * (entry.cost_ratio - 1))};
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
        std::format("After only {}, a tie says little. Narrow --filter, or raise --budget.",
                    counted(fewest_rounds, "round")));
  }
  return section;
}

Sections sections_of(const Run& run) {
  CaseRuns rows;
  for (const CaseRun& row : run.cases) rows.push_back(&row);
  const std::vector<const SideSeries*> all = series_of(rows);

  Sections sections = {opening_section({describe(run.fingerprint.shape), transport_line(all)})};
  for (const Ranking& ranking : run.rankings) {
    for (const RankedCase& entry : ranking.ranked) std::erase(rows, &run.cases.at(entry.row));
    sections.push_back(ranking_section(ranking, run));
  }
  Section kernels{"kernels", "GPU kernels"};
  kernels.add(kernel_table(run.resources.kernels, Detail::folded));
  sections.insert(sections.end(), {timing_section(rows), traffic_section(run.traffic),
                                   memory_section(run, all), kernels, notes_section(run.notes)});
  return sections;
}

}  // namespace lockstep::report

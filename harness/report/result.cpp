#include "report/result.hpp"
#include "report/cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/network.hpp"
#include "report/ranking.hpp"
#include "report/ranks.hpp"
#include "report/table.hpp"
#include "results/curve.hpp"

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

using Results = std::vector<const CaseResult*>;

std::vector<const SideSeries*> series_of(const Results& rows) {
  std::vector<const SideSeries*> all;
  for (const CaseResult* row : rows) all.push_back(&row->series);
  return all;
}

std::string timing_table(const Results& rows, const Terminal& terminal) {
  const std::string unit = own_unit(series_of(rows));
  const bool has_phases =
      std::ranges::any_of(rows, [](auto* row) { return !row->cost.phases.empty(); });
  const bool has_spread = !has_phases && std::ranges::any_of(rows, [](auto* row) {
    return row->series.spread.has_value();
  });
  const std::string last_heading = has_spread ? "fastest to slowest rank" : "";
  Table table("<>><", {"case", unit.empty() ? shared_unit(series_of(rows)) : unit, "each",
                       has_phases ? "share of the time" : last_heading});
  for (const CaseResult* row : rows) {
    const SideSeries& series = row->series;
    if (series.status != Status::measured) {
      table.add({row->name, "", "", std::string(to_string(series.status))},
                series.status == Status::failed ? Style::red : Style::yellow);
      table.add_remark(series.reason);
      continue;
    }
    table.add({row->name, format_figure(row->name, series, row->cost.mean, unit),
               is_in_seconds(series) ? format_duration(row->cost.mean) : "",
               has_spread && series.spread ? format_duration(series.spread->fastest) + " to " +
                                                 format_duration(series.spread->slowest)
                                           : describe_shares(row->cost.phases)});
  }
  return "\n" + table.render(terminal);
}

/// Takes the sweeps over bytes out of `rows`, and gives each a table in its own unit.
std::string message_tables(Results& rows, const Terminal& terminal) {
  std::vector<std::string> names;
  for (const CaseResult* row : rows) names.push_back(row->name);
  std::string text;
  for (const Sweep& sweep : sweeps_in(names)) {
    if (sweep.key != "bytes") continue;
    Results own;
    for (const Sweep::Point& point : sweep.points) {
      own.push_back(*std::ranges::find(rows, point.name, &CaseResult::name));
      std::erase(rows, own.back());
    }
    const std::string& reason = own.front()->series.reason;
    const bool all_skipped = std::ranges::all_of(own, [&](const CaseResult* row) {
      return row->series.status == Status::skipped && row->series.reason == reason;
    });
    text += all_skipped ? fmt::format("  {}: skipped at every size: {}\n", sweep.name, reason)
                        : timing_table(own, terminal);
  }
  return text;
}

}  // namespace

std::string render(const Result& result, const Terminal& terminal) {
  Results rows;
  for (const CaseResult& row : result.cases) rows.push_back(&row);
  const std::vector<const SideSeries*> all = series_of(rows);

  std::string text = describe(result.fingerprint.shape) + "\n" + transport_line(all);
  for (const Ranking& ranking : result.rankings) {
    for (const RankedCase& entry : ranking.ranked) std::erase(rows, &result.cases.at(entry.row));
    text += render(ranking, result, terminal);
  }
  const std::string messages = message_tables(rows, terminal);
  if (!rows.empty()) text += timing_table(rows, terminal);
  text += messages + render_traffic(result.traffic, terminal);
  if (!result.peak_bytes.empty()) {
    const auto largest = std::ranges::max_element(result.peak_bytes);
    const int rank = static_cast<int>(largest - result.peak_bytes.begin());
    text += "\n" + straggler_lines(all, result.hosts) +
            "Peak memory: " + format_bytes(static_cast<double>(*largest)) +
            (result.peak_bytes.size() > 1 ? ", in " + name_ranks({rank}, result.hosts) : "") +
            ".\n";
  }
  text += note_lines(result.notes);
  return text;
}

}  // namespace lockstep

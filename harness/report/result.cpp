#include "report/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/verdict.hpp"
#include "report/ranking.hpp"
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

#include "stats/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "stats/estimate.hpp"
#include "stats/round_cost.hpp"

namespace lockstep::stats {
namespace {

using Points = std::span<const Sweep::Point>;

/// Peaks closer than this are the same to a user.
constexpr double memory_tolerance = 1.1;

/// Gives the reference, and the cells that failed no case and broke no limit.
std::vector<std::size_t> eligible_cells(const Matrix& matrix) {
  std::vector<std::size_t> cells = {matrix.reference.value()};
  for (std::size_t i = 0; i < matrix.cells.size(); ++i) {
    const std::optional<Comparison>& comparison = matrix.cells[i].comparison;
    if (comparison && overall_verdict(*comparison) != Verdict::failed &&
        !comparison->memory.has_verdict(Verdict::slower) &&
        std::ranges::none_of(comparison->adapters, [](const AdapterChange& adapter) {
          return adapter.finding.verdict == Verdict::slower;
        })) {
      cells.push_back(i);
    }
  }
  return cells;
}

class Adviser {
 public:
  Adviser(const Matrix& matrix, double threshold)
      : matrix_(matrix), cells_(eligible_cells(matrix)), tolerance_(1 + threshold) {}

  /// A range goes on for as long as one cell stays among the best.
  void advise(const Sweep& sweep, std::vector<Advice>& advice) const {
    for (Points rest = sweep.points; !rest.empty();) {
      std::set<std::size_t> leaders = contenders(rest.front().name);
      std::size_t length = 1;
      for (; length < rest.size(); ++length) {
        std::set<std::size_t> still = contenders(rest[length].name);
        std::erase_if(still, [&](std::size_t cell) { return !leaders.contains(cell); });
        if (still.empty()) break;
        leaders = still;
      }
      const Points range = rest.first(length);
      advice.push_back({sweep, range.front().size, range.back().size, choose(leaders, range),
                        trade_offs(range)});
      rest = rest.subspan(length);
    }
  }

 private:
  const Finding* row_of(std::size_t cell, const std::string& name) const {
    const std::optional<Comparison>& comparison = matrix_.cells[cell].comparison;
    return comparison ? find_row(*comparison, name, Basis::live) : nullptr;
  }

  std::set<std::size_t> contenders(const std::string& name) const {
    std::map<std::size_t, double> ratios;
    double best = 1;
    for (const std::size_t cell : cells_) {
      const Finding* row = row_of(cell, name);
      if (row == nullptr || row->verdict != Verdict::faster) continue;
      best = std::min(best, ratios[cell] = row->ratio.value().estimate);
    }
    std::set<std::size_t> found;
    for (const auto& [cell, ratio] : ratios) {
      if (ratio <= best * tolerance_) found.insert(cell);
    }
    return found.empty() ? std::set{cells_.front()} : found;
  }

  /// It gives nothing if the cell was not compared at every size.
  std::optional<CellScore> score(std::size_t cell, Points range) const {
    std::vector<double> ratios;
    for (const Sweep::Point& point : range) {
      const Finding* row = row_of(cell, point.name);
      if (cell != cells_.front() && (row == nullptr || !row->ratio)) return std::nullopt;
      ratios.push_back(row == nullptr ? 1 : row->ratio->estimate);
    }
    return CellScore{cell, std::ranges::min(ratios), std::ranges::max(ratios),
                     largest_peak(matrix_, cell)};
  }

  CellScore choose(const std::set<std::size_t>& leaders, Points range) const {
    std::vector<CellScore> all;
    all.reserve(leaders.size());
    for (const std::size_t cell : leaders) all.push_back(score(cell, range).value());
    const double leanest = std::ranges::min(all, {}, &CellScore::peak_bytes).peak_bytes;
    std::erase_if(
        all, [&](const CellScore& each) { return each.peak_bytes > leanest * memory_tolerance; });
    return std::ranges::min(all, {}, &CellScore::most_ratio);
  }

  /// They go from the leanest up, each clearly faster and larger than the last, by its worst size.
  std::vector<CellScore> trade_offs(Points range) const {
    std::vector<CellScore> all;
    for (const std::size_t cell : cells_) {
      if (const auto found = score(cell, range)) all.push_back(*found);
    }
    std::ranges::sort(all, {}, &CellScore::peak_bytes);
    std::vector<CellScore> front;
    for (const CellScore& each : all) {
      if (!front.empty() && each.most_ratio * tolerance_ >= front.back().most_ratio) continue;
      if (!front.empty() && each.peak_bytes <= front.back().peak_bytes * memory_tolerance) {
        front.pop_back();
      }
      front.push_back(each);
    }
    if (front.size() < 2) front.clear();
    return front;
  }

  const Matrix& matrix_;
  std::vector<std::size_t> cells_;
  double tolerance_;
};

}  // namespace

std::vector<RankedCase> rank(const std::vector<std::vector<Cost>>& rounds, double threshold) {
  std::vector<Estimate> costs;
  costs.reserve(rounds.size());
  for (const std::vector<Cost>& own : rounds) costs.push_back(trimmed_mean(log_costs(own)));
  const Estimate best = std::ranges::min(costs, {}, &Estimate::center);
  // Any of them could have come out best, so every ordered pair takes a share of the 5%.
  const double tail =
      0.05 / static_cast<double>(std::max<std::size_t>(2, costs.size() * (costs.size() - 1)));

  std::vector<RankedCase> ranked;
  for (std::size_t row = 0; row < costs.size(); ++row) {
    const Estimate lag{costs[row].center - best.center,
                       std::hypot(costs[row].standard_error, best.standard_error),
                       std::min(costs[row].degrees_of_freedom, best.degrees_of_freedom)};
    const bool behind = lag.center > std::max(lag.margin(tail), std::log1p(threshold));
    ranked.push_back({row, std::exp(lag.center), !behind});
  }
  std::ranges::stable_sort(ranked, {}, &RankedCase::cost_ratio);
  return ranked;
}

std::vector<Advice> advise(const Matrix& matrix, const Rules& rules) {
  std::vector<std::string> names;
  for (const CaseRun& row : matrix.reference_run.cases) {
    if (row.series.status == Status::measured) names.push_back(row.name);
  }
  std::vector<Advice> advice;
  for (const Sweep& sweep : sweeps_in(names, 1)) {
    const CaseRun& first = *matrix.reference_run.find(sweep.points.front().name);
    Adviser(matrix, rules.threshold_for(first.name, first.series.workload)).advise(sweep, advice);
  }
  return advice;
}

}  // namespace lockstep::stats

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

using Records = std::vector<Record>;

std::vector<double> seconds_of_rounds(const SideSeries& series, double Cost::*part,
                                      const std::optional<double>& cost) {
  if (!cost || !is_in_seconds(series)) return {};
  std::vector<double> seconds(series.rounds.size());
  std::ranges::transform(series.rounds, seconds.begin(), part);
  return seconds.empty() ? std::vector{*cost} : seconds;
}

void set_figures(Record& record, const Workload& workload, const std::optional<double>& before,
                 const std::optional<double>& after) {
  const Unit unit = shown_unit(record.name, workload);
  if (before) record.before = unit.figure(*before);
  if (after) record.after = unit.figure(*after);
  if (before || after) record.unit = unit.name;
}

Record record_of(const Finding& row, const Quantity& quantity) {
  const auto& [metric, unit, before, after] = quantity;
  Record record{row.name,
                std::string(to_string(row.verdict)),
                std::string(to_string(row.basis)),
                row.gates,
                row.reason,
                row.ratio,
                before || after ? unit : "",
                before,
                after};
  if (const auto& kernel = row.new_kernel ? row.new_kernel : row.old_kernel)
    record.arch = kernel->arch;
  if (metric != Quantity::share_of_bytes) return record;
  record.before = 100 * before.value_or(0);
  record.after = 100 * after.value_or(0);
  record.unit = "% of bytes";
  return record;
}

Record record_of(const Finding& row) {
  if (row.quantity) return record_of(row, *row.quantity);
  std::vector<std::string> reasons = row.remarks;
  if (row.verdict == Verdict::undecided && row.ceiling && row.gates)
    reasons.insert(reasons.begin(), describe_bound(row));
  if (row.is_unchanged)
    reasons.emplace_back("unchanged: both sides run the same code on the same data");
  if (!row.reason.empty()) reasons.insert(reasons.begin(), row.reason);
  Record record{row.name,
                std::string(to_string(row.verdict)),
                std::string(to_string(row.basis)),
                row.gates,
                join(reasons, "\n"),
                row.ratio};
  set_figures(record, shown_side(row).workload, row.old_seconds, row.new_seconds);
  record.fails_undecided = fails_undecided(row);
  record.old_seconds = seconds_of_rounds(row.old_side, &Cost::typical, row.old_seconds);
  record.new_seconds = seconds_of_rounds(row.new_side, &Cost::typical, row.new_seconds);
  return record;
}

void add_records(Records& records, const Comparison& comparison,
                 std::optional<std::size_t> cell = {}) {
  for (const Finding* row : findings_of(comparison))
    records.emplace_back(record_of(*row)).cell = cell;
}

void add_records(Records& records, const Matrix& matrix) {
  for (std::size_t cell = 0; cell < matrix.cells.size(); ++cell) {
    if (const auto& comparison = matrix.cells[cell].comparison)
      add_records(records, *comparison, cell);
  }
}

void add_records(Records& records, const Run& run) {
  for (const CaseRun& each : run.cases) {
    Record& record = records.emplace_back(Record{
        each.name, std::string(to_string(each.series.status)), "", true, each.series.reason});
    if (!each.is_measured()) continue;
    set_figures(record, each.series.workload, {}, each.cost.mean);
    record.old_seconds = record.new_seconds =
        seconds_of_rounds(each.series, &Cost::mean, each.cost.mean);
  }
}

void add_records(Records& records, const Bisection& bisection) {
  for (const CaseChange& change : bisection.ends) {
    records.push_back({change.name,
                       std::string(to_string(plain_verdict(change.verdict, bisection))), "", true,
                       change.reason, cost_ratio_of(change, bisection)});
  }
}

void add_records(Records& records, const History& history) {
  for (const Movement& moved : movements_in(history)) {
    records.push_back({moved.name, std::string(to_string(verdict_of(moved))), "",
                       !history.is_gate || moved.is_new, "", CostRatio{moved.cost_ratio, {}, {}}});
  }
  for (const MachineHistory& machine : history.machines) {
    for (const Stopped& stopped : machine.stopped) {
      if (stopped.is_new)
        records.push_back({stopped.cases.empty() ? machine.suite : stopped.cases.front(), "failed",
                           "", true, stopped.reason});
    }
  }
}

std::pair<std::ptrdiff_t, double> badness(const Record& record) {
  constexpr std::array order = {"failed", "slower", "undecided", "faster", "same", "measured"};
  const std::ptrdiff_t place = std::ranges::find(order, record.verdict) - order.begin();
  return {2 * place + (record.gates ? 0 : 1), record.ratio && record.ratio->estimate > 0
                                                  ? -std::abs(std::log(record.ratio->estimate))
                                                  : 0};
}

}  // namespace

std::vector<Record> records_of(const Answer::Body& body) {
  Records records;
  std::visit(
      [&](const auto& each) {
        if constexpr (requires { add_records(records, each); }) add_records(records, each);
      },
      body);
  std::ranges::stable_sort(records, {}, badness);
  return records;
}

}  // namespace lockstep::report

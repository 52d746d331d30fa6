#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "store/json_fields.hpp"

namespace lockstep {

// NOLINTBEGIN(misc-use-internal-linkage): JsonMapping finds these by their argument.

void map_fields(JsonMapping& io, AddedTime& added) {
  io("added_seconds", added.seconds);
  using Ends = std::optional<std::vector<double>>;
  const Ends ends = io.exchange(
      "added_interval", added.low && added.high ? Ends({*added.low, *added.high}) : std::nullopt);
  io.require(!ends || ends->size() == 2, "/added_interval must hold two figures");
  if (ends) added = {added.seconds, ends->front(), ends->back()};
}

void map_fields(JsonMapping& io, TimeRow& row) {
  io("name", row.name);
  io("remark", row.remark);
  io("old_seconds", row.old_seconds);
  io.map(row.added);
}

void map_fields(JsonMapping& io, CountRow& row) {
  io("name", row.name);
  io("unit", row.unit);
  io("old", row.before);
  io("new", row.after);
  io("changed", row.changed);
}

void map_fields(JsonMapping& io, CodeDifference& code) {
  io("function", code.function);
  io.list("lines", code.lines, [](JsonMapping& each, CodeDifference::Line& line) {
    each("old", line.before);
    each("new", line.after);
  });
}

void map_fields(JsonMapping& io, Cause& cause) {
  io("kind", cause.kind);
  io("name", cause.name);
  io("is_label", cause.is_label);
  io("cost_share", cause.cost_share);
  io.map(cause.added);
  io("detail", cause.detail);
}

void map_fields(JsonMapping& io, Profile& profile) {
  io("per", profile.per);
  io("obstacle", profile.obstacle);
  io("launches", profile.launches);
  io("seconds", profile.seconds);
  io("change", profile.change);
  io("unexplained", profile.unexplained);
  io("counts", profile.counts);
  io("labels", profile.labels);
  io("functions", profile.functions);
  io("code", profile.code);
}

// NOLINTEND(misc-use-internal-linkage)

void map_fields(JsonMapping& io, Explanation& explanation) {
  io("causes", explanation.causes);
  io("profile", explanation.profile);
}

// NOLINTBEGIN(misc-use-internal-linkage): JsonMapping finds these by their argument.

void map_fields(JsonMapping& io, LongRunSize& long_run) {
  io("seconds", long_run.seconds);
  io("iterations", long_run.iterations);
  io("launches", long_run.launches);
}

void map_fields(JsonMapping& io, FixedCost& cost) {
  io("to", cost.to);
  io("seconds", cost.seconds);
}

void map_fields(JsonMapping& io, LostRate& lost) {
  io("from", lost.from);
  io("old", lost.old_rate);
  io("new", lost.new_rate);
}

void map_fields(JsonMapping& io, SizeRange& range) {
  io("from", range.from);
  io("to", range.to);
  io("verdict", range.verdict);
  io("least_ratio", range.least_ratio);
  io("most_ratio", range.most_ratio);
  io("fixed_cost", range.fixed_cost);
  io("lost_rate", range.lost_rate);
}

void map_fields(JsonMapping& io, Curve& curve) {
  io("name", curve.sweep.name);
  io("size_key", curve.sweep.key);
  io("basis", curve.basis);
  if (io.is_reading()) curve.iteration = "iteration";
  io("iteration", curve.iteration);
  io.list("points", curve.sweep.points, [](JsonMapping& each, Sweep::Point& point) {
    each("size", point.size);
    each("case", point.name);
  });
  io.require(!curve.sweep.points.empty(), "has no points");
  io("ranges", curve.ranges);
  io.list("crossovers", curve.crossovers, [](JsonMapping& each, Crossover& crossover) {
    std::vector sizes = {crossover.below, crossover.above};
    each.map(sizes);
    each.require(sizes.size() == 2, "must hold two sizes");
    crossover = {sizes[0], sizes[1]};
  });
}

void map_fields(JsonMapping& io, AdapterChange& adapter) {
  Finding finding = adapter.finding;
  Quantity shares = finding.quantity.value_or(Quantity());
  io("verdict", finding.verdict);
  io("basis", finding.basis);
  io("gates", finding.gates);
  io("reason", finding.reason);
  io("old_share", shares.before);
  io("new_share", shares.after);
  io("old", adapter.before);
  io("new", adapter.after);
  if (!io.is_reading()) return;
  adapter = {adapter.before, adapter.after, shares.before.value_or(0), shares.after.value_or(0)};
  finding.name = adapter.finding.name;
  finding.quantity = adapter.finding.quantity;
  adapter.finding = finding;
}

void map_fields(JsonMapping& io, MemoryChange& memory) {
  io("old", memory.old_bytes);
  io("new", memory.new_bytes);
  io("rank", memory.rank);
  io("old_peak", memory.old_peak);
  io("new_peak", memory.new_peak);
}

void map_fields(JsonMapping& io, Waived& waived) {
  io("name", waived.name);
  io("reason", waived.reason);
  io("expires", waived.expires);
  io("cost_ratio", waived.cost_ratio);
}

void map_fields(JsonMapping& io, GateChange& change) {
  io("name", change.name);
  io("text", change.text);
}

void map_fields(JsonMapping& io, Changes& changes) {
  io("functions", changes.functions);
  io("others", changes.others);
  io("in_start_up", changes.is_in_start_up);
  io("doubts", changes.doubts);
  io("stamps", changes.stamps);
}

void map_fields(JsonMapping& io, ComparedSide& side) {
  io("name", side.name);
  io("fingerprint", side.fingerprint);
  io("hosts", side.hosts);
  io("executable", side.executable);
}

void map_fields(JsonMapping& io, CellScore& score) {
  io("cell", score.cell);
  io("least_ratio", score.least_ratio);
  io("most_ratio", score.most_ratio);
  io("peak_bytes", score.peak_bytes);
}

void map_fields(JsonMapping& io, Advice& advice) {
  io("name", advice.sweep.name);
  io("from", advice.from);
  io("to", advice.to);
  io.map(advice.best);
  io("confirmed", advice.confirmed);
  io("exports", advice.exports);
  io("trade_offs", advice.trade_offs);
}

// NOLINTEND(misc-use-internal-linkage)

namespace {

/// An adapter's or a memory's row is known by its metric, and by having no unit of a case's.
bool has_quantity(JsonMapping& io, const Finding& row) {
  if (!io.is_reading()) return row.quantity.has_value();
  const auto metric = io.has("gauge") ? "" : io.exchange<std::string>("metric", "");
  return row.basis == Basis::compiled || metric == Quantity::share_of_bytes ||
         metric == Quantity::peak_memory;
}

void map_quantity(JsonMapping& io, Finding& row) {
  Quantity& quantity = row.quantity ? *row.quantity : row.quantity.emplace();
  io("metric", quantity.metric);
  io("unit", quantity.unit);
  io("old", quantity.before);
  io("new", quantity.after);
  map_ratio(io, row.ratio);
  if (row.basis != Basis::compiled) return;

  // Registers and bytes are written as whole numbers.
  if (quantity.before)
    io.derived("old", [number = *quantity.before] { return std::llround(number); });
  if (quantity.after)
    io.derived("new", [number = *quantity.after] { return std::llround(number); });
  io("old_kernel", row.old_kernel);
  io("new_kernel", row.new_kernel);
  io.require(row.old_kernel || row.new_kernel, "has no kernel");
  io.derived("arch",
             [&] { return (row.new_kernel ? row.new_kernel : row.old_kernel).value().arch; });
  quantity = quantity_of(row.old_kernel, row.new_kernel);
}

/// `which` is "old" or "new". `shown` says how the figures of both sides are shown.
void map_side_of_row(JsonMapping& io, const std::string& which, const Finding& row,
                     SideSeries& side, std::optional<double>& cost, Phases& phases) {
  const SideSeries& shown = shown_side(row);
  const std::optional<Unit>& unit = shown.workload.unit;
  const std::optional<double> figure = map_figures(io, which + "_", row.name, shown, cost);
  const std::optional<double> plain = io.exchange(which, unit ? figure : cost);
  io(which + "_spread", side.spread);
  io(which + "_phases", phases);
  io(which + "_attributes", side.workload.attributes);
  map_rounds(io, which + "_rounds", side, &Cost::typical);
  if (!io.is_reading() || !plain) return;
  cost = unit ? unit->cost(*plain) : *plain;
  side.status = Status::measured;
}

/// This is a row of `cases`, which in a matrix also names its cell.
struct CellRow {
  Finding finding;
  std::optional<std::size_t> cell{};
};

void map_cell_row(JsonMapping& io, CellRow& row) {
  io.map(row.finding);
  if (row.cell || io.has("cell")) io("cell", row.cell);
}

void add_rows(const Comparison& comparison, std::optional<std::size_t> cell,
              std::vector<CellRow>& rows) {
  for (const Finding* finding : findings_of(comparison)) rows.push_back({*finding, cell});
}

/// An adapter's row is left out, since `adapters` has all that it says.
void put_row(Finding finding, Comparison& comparison) {
  const Quantity quantity = finding.quantity.value_or(Quantity());
  if (quantity.metric == Quantity::peak_memory) {
    MemoryChange& memory = comparison.memory;
    const std::string rank = finding.name.substr(finding.name.rfind(':') + 1);
    std::from_chars(rank.data(), rank.data() + rank.size(), memory.rank);
    memory.old_peak = quantity.before.value_or(0);
    memory.new_peak = quantity.after.value_or(0);
    memory.finding = std::move(finding);
  } else if (quantity.metric != Quantity::share_of_bytes) {
    comparison.cases.push_back(std::move(finding));
  }
}

void map_details(JsonMapping& io, Comparison& comparison) {
  io("changes", comparison.changes);
  io("curves", comparison.curves);
  io("adapters", comparison.adapters);
  io("memory", comparison.memory);
  io("waived", comparison.waived);
  io("notes", comparison.notes);
}

void map_cell(JsonMapping& io, Cell& cell) {
  io("name", cell.setup.name);
  io("axes", cell.setup.axes);
  io("status", cell.status);
  io("reason", cell.reason);
  io("log", cell.log);
  io("executable", cell.executable);
  if (io.exchange("verdict", cell.comparison ? std::optional(overall_verdict(*cell.comparison))
                                             : std::nullopt)) {
    map_details(io, io.is_reading() ? cell.comparison.emplace() : *cell.comparison);
  } else {
    io.derived("notes", [] { return Notes(); });
  }
  const bool has_run = cell.status == Cell::Status::measured;
  cell.fingerprint =
      io.exchange("fingerprint", has_run ? std::optional(cell.fingerprint) : std::nullopt)
          .value_or(Fingerprint{{}, {"", 0, 0, 0}, {}});
}

/// Restores what the JSON holds only once, for other parts.
void restore_matrix(JsonMapping& io, Matrix& matrix) {
  io.require(matrix.reference.value_or(0) < matrix.cells.size(), "/reference is none of the cells");
  for (const Cell& cell : matrix.cells) {
    if (cell.comparison && matrix.reference_run.peak_bytes.empty())
      matrix.reference_run.peak_bytes = cell.comparison->memory.old_bytes;
  }
  std::vector<std::string> names;
  for (const CaseRun& each : matrix.reference_run.cases) {
    if (each.is_measured()) names.push_back(each.name);
  }
  const std::vector<Sweep> sweeps = sweeps_in(names, 1);
  for (Advice& advice : matrix.advice) {
    const auto sweep = std::ranges::find_if(sweeps, [&](const Sweep& each) {
      return each.name == advice.sweep.name &&
             std::ranges::contains(each.points, advice.from, &Sweep::Point::size);
    });
    advice.sweep = sweep == sweeps.end()
                       ? Sweep{advice.sweep.name, "", {{advice.from, advice.sweep.name}}}
                       : *sweep;
  }
}

}  // namespace

void map_ratio(JsonMapping& io, std::optional<CostRatio>& ratio) {
  using Ends = std::vector<std::optional<double>>;
  const bool has_interval = ratio && ratio->low && ratio->high;
  const auto estimate =
      io.exchange("cost_ratio", ratio ? std::optional(ratio->estimate) : std::nullopt);
  const auto ends = io.exchange(
      "interval", has_interval ? std::optional(Ends{ratio->low, ratio->high}) : std::nullopt);
  const auto is_sane = [](const std::optional<double>& value) {
    return value > 1e-300 && value < 1e300;
  };
  if (!io.is_reading() || !is_sane(estimate)) return;
  ratio = {estimate.value(), {}, {}};
  if (ends && ends->size() == 2 && std::ranges::all_of(*ends, is_sane))
    ratio = {estimate.value(), ends->front(), ends->back()};
}

void map_fields(JsonMapping& io, Finding& row) {
  io("name", row.name);
  io("verdict", row.verdict);
  io("basis", row.basis);
  io("gates", row.gates);
  io("reason", row.reason);
  io("changed", row.changed);
  if (has_quantity(io, row)) {
    map_quantity(io, row);
    return;
  }
  const std::optional<Unit> unit = io.exchange("gauge", shown_side(row).workload.unit);
  if (io.is_reading()) row.old_side.workload.unit = row.new_side.workload.unit = unit;
  io.derived("metric", [&] { return unit ? unit->metric : "time"; });
  io.derived("unit", [&] { return unit ? unit->name : "s"; });
  map_ratio(io, row.ratio);
  io("unchanged", row.is_unchanged);
  io("threshold", row.threshold);
  io("ceiling", row.ceiling);
  io("at_most", row.at_most);
  io("remarks", row.remarks);
  io.map(row.explanation);
  io.derived("likely_slower", [&] { return is_likely_slower(row); });
  io.derived("not_verified", [&] { return is_unverified(row); });
  io("judged_for_each", row.work_unit);
  io("as_built_ratio", row.as_built_ratio);
  io("stretch", row.long_run);
  io("seconds_to_settle", row.seconds_to_settle);
  map_side_of_row(io, "old", row, row.old_side, row.old_seconds, row.old_phases);
  map_side_of_row(io, "new", row, row.new_side, row.new_seconds, row.new_phases);
  io("old_counters", row.old_counters);
  io("new_counters", row.new_counters);
  io("throttled_turns", row.new_side.throttled_turns);
}

void map_fields(JsonMapping& io, Comparison& comparison) {
  io.derived("likely_slower", [&] { return has_row(comparison, is_likely_slower); });
  io.derived("not_verified", [&] { return has_row(comparison, is_unverified); });
  std::vector<CellRow> rows;
  add_rows(comparison, {}, rows);
  io.list("cases", rows, map_cell_row);
  map_details(io, comparison);
  comparison.cases.clear();
  for (CellRow& row : rows) put_row(std::move(row.finding), comparison);
  io.derived("differences", [&] {
    return differences(comparison.old_side.fingerprint, comparison.new_side.fingerprint);
  });
  io("loosened", comparison.loosened);
  io("excused", comparison.excused);
  io("against", comparison.against);
  io("configuration", comparison.configuration);
  io("same_commit", comparison.is_same_commit);
  io("system_changes", comparison.system_changes);
  io("stored_role", comparison.stored_role);
  io("source", comparison.source);
  io("timed", comparison.timed);
  io("alternated", comparison.alternated);
  io("seconds", comparison.seconds);
  io("budget", comparison.budget);
  io("overhead", comparison.overhead);
  io.within("sides", [&](JsonMapping& sides) {
    sides("old", comparison.old_side);
    sides("new", comparison.new_side);
  });
}

void map_fields(JsonMapping& io, Matrix& matrix) {
  io.derived("likely_slower", [&] { return has_row(matrix, is_likely_slower); });
  io.derived("not_verified", [&] { return has_row(matrix, is_unverified); });
  io("reference", matrix.reference);
  io.list("cells", matrix.cells, map_cell);
  std::vector<CellRow> rows;
  for (std::size_t i = 0; i < matrix.cells.size(); ++i) {
    if (!matrix.cells[i].comparison) continue;
    add_rows(*matrix.cells[i].comparison, i, rows);
    matrix.cells[i].comparison->cases.clear();
  }
  io.list("cases", rows, map_cell_row);
  for (CellRow& row : rows) {
    const std::size_t cell = row.cell.value_or(matrix.cells.size());
    io.require(cell < matrix.cells.size() && matrix.cells[cell].comparison,
               "/cases has a row of no cell that was compared");
    put_row(std::move(row.finding), *matrix.cells[cell].comparison);
  }
  io("reference_cases", matrix.reference_run.cases);
  io("reference_memory", matrix.reference_run.peak_bytes);
  io("advice", matrix.advice);
  io("notes", matrix.notes);
  io("builds", matrix.builds);
  io("seconds", matrix.seconds);
  if (io.is_reading()) restore_matrix(io, matrix);
}

}  // namespace lockstep

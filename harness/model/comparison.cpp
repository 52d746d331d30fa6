#include "model/comparison.hpp"

#include <algorithm>
#include <array>

namespace lockstep {

std::vector<FigureRow> figure_rows_of(const Comparison& comparison) {
  std::vector<FigureRow> rows;
  for (const AdapterVerdict& row : comparison.adapters) {
    if (row.verdict != Verdict::slower) continue;
    const std::string host = row.before.host.empty() ? "" : row.before.host + "/";
    rows.push_back({"network/" + host + row.before.name,
                    row.verdict,
                    FigureRow::share_of_bytes,
                    "1",
                    row.old_share,
                    row.new_share,
                    {},
                    row.basis,
                    row.gates,
                    row.reason});
  }
  const MemoryVerdict& memory = comparison.memory;
  if (!memory.verdict) return rows;
  FigureRow& row = rows.emplace_back(FigureRow{"memory/rank:" + std::to_string(memory.rank),
                                               *memory.verdict,
                                               FigureRow::peak_memory,
                                               "B",
                                               {},
                                               {}});
  if (memory.old_peak <= 0) return rows;
  row.before = memory.old_peak;
  row.after = memory.new_peak;
  row.ratio = {memory.new_peak / memory.old_peak, {}, {}};
  return rows;
}

FigureRow figure_row_of_kernel(const CaseVerdict& row) {
  const bool spills = row.old_kernel && row.new_kernel &&
                      row.old_kernel->spill_store_bytes != row.new_kernel->spill_store_bytes;
  const auto figure = [&](const std::optional<KernelResources>& kernel) -> std::optional<double> {
    if (!kernel) return std::nullopt;
    return spills ? kernel->spill_store_bytes : kernel->registers;
  };
  return {row.name,
          row.verdict,
          spills ? "spill_store_bytes" : "registers",
          spills ? "B" : "registers",
          figure(row.old_kernel),
          figure(row.new_kernel),
          {},
          row.basis,
          row.gates,
          row.reason};
}

Verdict overall_verdict(const Comparison& comparison) {
  Verdict worst = comparison.waived.empty() ? Verdict::skipped : Verdict::same;
  for (const CaseVerdict& row : comparison.cases) {
    if (row.gates) worst = std::min(worst, row.verdict);
  }
  const auto count_if_bad = [&](Verdict verdict) {
    if (verdict <= Verdict::undecided) worst = std::min(worst, verdict);
  };
  for (const AdapterVerdict& adapter : comparison.adapters) {
    if (adapter.gates) count_if_bad(adapter.verdict);
  }
  count_if_bad(comparison.memory.verdict.value_or(Verdict::same));
  return worst;
}

ExitCode exit_code(const Comparison& comparison) {
  const Verdict verdict = overall_verdict(comparison);
  return verdict == Verdict::new_case && !comparison.against.empty() ? ExitCode::pass
                                                                     : exit_code(verdict);
}

bool has_row(const Comparison& comparison, RowTest test) {
  return std::ranges::any_of(comparison.cases, test);
}

const CaseVerdict* find_row(const Comparison& comparison, const std::string& name, Basis basis) {
  const auto row = std::ranges::find_if(comparison.cases, [&](const CaseVerdict& each) {
    return each.basis == basis && each.name == name;
  });
  return row == comparison.cases.end() ? nullptr : &*row;
}

}  // namespace lockstep

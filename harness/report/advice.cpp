#include "report/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "report/curve.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

std::string subject_of(const Advice& advice) {
  const Sweep& sweep = advice.sweep;
  if (sweep.points.size() == 1) return sweep.points.front().name;
  return sweep.name + " " + describe_sizes(sweep, advice.from, advice.to);
}

std::string time_of(const Matrix& matrix, const CellScore& score) {
  if (score.cell == matrix.reference) return "the reference";
  const std::string least = format_change(score.least_ratio);
  const std::string most = format_change(score.most_ratio);
  return least == most ? least : least + " to " + most;
}

std::string memory_of(const CellScore& score) {
  return score.peak_bytes > 0 ? format_bytes(score.peak_bytes) : "?";
}

std::string best_table(const Matrix& matrix, const Terminal& terminal) {
  Table table("<<>><", {"for", "cell", "time", "memory", ""});
  for (const Advice& advice : matrix.advice) {
    std::string score = advice.confirmed ? "confirmed on fresh samples" : "not confirmed";
    if (advice.best.cell == matrix.reference) score = "no cell was shown to be faster";
    table.add({subject_of(advice), cell_number(advice.best.cell), time_of(matrix, advice.best),
               memory_of(advice.best), score},
              advice.confirmed ? Style::green : Style::plain);
  }
  return "\n" + terminal.paint("The best settings", Style::bold) + "\n" + table.render(terminal);
}

std::string trade_off_table(const Matrix& matrix, const Terminal& terminal) {
  Table table("<<>>", {"for", "cell", "time", "memory"});
  bool any = false;
  for (const Advice& advice : matrix.advice) {
    for (const CellScore& each : advice.trade_offs) {
      table.add({&each == &advice.trade_offs.front() ? subject_of(advice) : "",
                 cell_number(each.cell), time_of(matrix, each), memory_of(each)});
      any = true;
    }
  }
  if (!any) return "";
  return "\n" + terminal.paint("Speed against memory", Style::bold) +
         " Each cell is faster than the one above it, and needs more:\n" + table.render(terminal);
}

/// A gain at some sizes does not excuse a loss at others, so the losses stand beside the lines.
std::string lines_to_paste(const Matrix& matrix, std::size_t cell) {
  std::string text = "\n";
  for (const Advice& advice : matrix.advice) {
    if (advice.best.cell != cell || !advice.confirmed) continue;
    text += fmt::format("# Cell {}: {} is {}.\n", cell + 1, subject_of(advice),
                        describe_ratios(advice.best.least_ratio, advice.best.most_ratio));
  }
  const Comparison& comparison = matrix.cells[cell].comparison.value();
  const auto losses = std::ranges::count(comparison.cases, Verdict::slower, &CaseVerdict::verdict);
  if (losses > 0) {
    const CaseVerdict& worst = comparison.cases.front();
    text +=
        fmt::format("# But it is slower in {}: {} by {}.\n", counted(losses, "case"), worst.name,
                    worst.ratio ? format_change(worst.ratio->estimate) : worst.reason);
  }
  return text + join(export_lines(matrix.cells[cell]), "\n") + "\n";
}

}  // namespace

std::string best_settings(const Matrix& matrix) {
  const auto advice = std::ranges::find_if(matrix.advice, &Advice::confirmed);
  if (advice == matrix.advice.end()) return "";
  return fmt::format("The best for {} is cell {}: {}, with {} of memory.", subject_of(*advice),
                     cell_number(advice->best.cell),
                     describe_ratios(advice->best.least_ratio, advice->best.most_ratio),
                     memory_of(advice->best));
}

std::string render_advice(const Matrix& matrix, const Terminal& terminal) {
  if (matrix.advice.empty()) return "";
  std::string text = best_table(matrix, terminal) + trade_off_table(matrix, terminal);
  std::set<std::size_t> shown;
  for (const Advice& advice : matrix.advice) {
    if (advice.confirmed && shown.insert(advice.best.cell).second) {
      text += lines_to_paste(matrix, advice.best.cell);
    }
  }
  return text;
}

}  // namespace lockstep

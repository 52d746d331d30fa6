#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "base/text.hpp"
#include "report/curve.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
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

Section best_section(const Matrix& matrix) {
  Table table{"<<>><", {"for", "cell", "time", "memory", ""}, "range"};
  for (const Advice& advice : matrix.advice) {
    std::string state = advice.confirmed ? "confirmed on fresh samples" : "not confirmed";
    if (advice.best.cell == matrix.reference) state = "no cell was shown to be faster";
    table.add({subject_of(advice), cell_number(advice.best.cell), time_of(matrix, advice.best),
               memory_of(advice.best),
               TableCell::in_color(
                   state, advice.confirmed ? std::optional(Verdict::faster) : std::nullopt)},
              advice.confirmed ? Detail::summary : Detail::normal);
  }
  Section section{"advice", "The best settings", "", Section::Place::advice};
  section.add(table);
  return section;
}

Section trade_off_section(const Matrix& matrix) {
  Table table{"<<>>", {"for", "cell", "time", "memory"}, "row"};
  for (const Advice& advice : matrix.advice) {
    for (const CellScore& each : advice.trade_offs) {
      table.add({&each == &advice.trade_offs.front() ? subject_of(advice) : "",
                 cell_number(each.cell), time_of(matrix, each), memory_of(each)});
    }
  }
  Section section{
      "trade-offs", "Speed against memory",
      "Each cell is faster than the one above it, and needs more:", Section::Place::advice};
  section.add(table);
  return section;
}

/// A gain at some sizes does not excuse a loss at others, so the losses stand beside the lines.
CodeBlock lines_to_paste(const Matrix& matrix, const Advice& first) {
  const std::size_t cell = first.best.cell;
  std::string text;
  for (const Advice& advice : matrix.advice) {
    if (advice.best.cell != cell || !advice.confirmed) continue;
    text += fmt::format("# Cell {}: {} is {}.\n", cell + 1, subject_of(advice),
                        describe_ratios(advice.best.least_ratio, advice.best.most_ratio));
  }
  const Comparison& comparison = matrix.cells.at(cell).comparison.value();
  const auto losses = std::ranges::count(comparison.cases, Verdict::slower, &Finding::verdict);
  if (losses > 0) {
    const Finding& worst = comparison.cases.front();
    text +=
        fmt::format("# But it is slower in {}: {} by {}.\n", counted(losses, "case"), worst.name,
                    worst.ratio ? format_change(worst.ratio->estimate) : worst.reason);
  }
  return {text + join(first.exports, "\n")};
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

Sections advice_sections(const Matrix& matrix) {
  Section exports{"exports", "To use them", "", Section::Place::advice, false};
  std::set<std::size_t> shown;
  for (const Advice& advice : matrix.advice) {
    if (advice.confirmed && shown.insert(advice.best.cell).second)
      exports.add(lines_to_paste(matrix, advice));
  }
  return {best_section(matrix), trade_off_section(matrix), exports};
}

}  // namespace lockstep::report

#include "report/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/advice.hpp"
#include "report/cases.hpp"
#include "report/conclusion.hpp"
#include "report/curve.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

std::string number_of(const Matrix& matrix, const Cell& cell) {
  return cell_number(static_cast<std::size_t>(&cell - matrix.cells.data()));
}

/// An installed Kokkos keeps its back end whatever the preset, so this may be a surprise.
std::string what_ran(const Fingerprint& print) {
  if (print.shape.backend.empty()) return "";
  const auto version = print.software.find("kokkos.version");
  return (version == print.software.end() ? "" : "Kokkos " + version->second + ", ") +
         describe(print.shape);
}

std::string legend(const Matrix& matrix, const Terminal& terminal) {
  const bool timed = !matrix.reference_result.peak_bytes.empty();
  Table table("<<<><", {"cell", "", "", timed ? "memory" : "", ""});
  for (const Cell& cell : matrix.cells) {
    std::string state(to_string(cell.status));
    Style style = cell.status == Cell::Status::failed ? Style::red : Style::plain;
    if (cell.comparison) {
      state = to_string(overall_verdict(*cell.comparison));
      style = style_of(overall_verdict(*cell.comparison));
    } else if (&cell == &matrix.cells[matrix.reference.value_or(0)] && cell.reason.empty()) {
      state = cell.status == Cell::Status::built ? "built, reference" : "reference";
    } else if (cell.status == Cell::Status::planned) {
      state.clear();
    }
    const double peak =
        cell.status == Cell::Status::measured
            ? largest_peak(matrix, static_cast<std::size_t>(&cell - matrix.cells.data()))
            : 0;
    table.add({number_of(matrix, cell), cell.setup.name, what_ran(cell.fingerprint),
               peak > 0 ? format_bytes(peak) : "", state},
              style);
    table.add_remark(cell.reason);
  }
  return table.render(terminal);
}

/// The worst, where a kernel is compiled for several architectures.
const CaseVerdict* row_of(const Cell& cell, const std::string& name) {
  const auto& rows = cell.comparison.value().cases;
  const auto row = std::ranges::find(rows, name, &CaseVerdict::name);
  return row == rows.end() ? nullptr : &*row;
}

/// One line of the table: `cells` so far, and then the verdict of each of `compared`.
void add_line(Table& table, std::vector<std::string> cells, const Matrix& matrix,
              const std::vector<const Cell*>& compared) {
  std::vector<std::pair<std::size_t, Style>> styles;
  std::map<std::string, std::vector<std::string>> reasons;
  for (const Cell* cell : compared) {
    const CaseVerdict* row = row_of(*cell, cells.front());
    cells.push_back(row != nullptr && row->ratio ? format_change(row->ratio->estimate) : "");
    cells.emplace_back(row == nullptr ? "-" : to_string(row->verdict));
    if (row == nullptr) continue;
    styles.emplace_back(cells.size() - 1, style_of(row->verdict));
    if (!row->reason.empty()) reasons[row->reason].push_back(number_of(matrix, *cell));
  }
  table.add(std::move(cells));
  for (const auto& [column, style] : styles) table.paint(column, style);
  for (const auto& [reason, where] : reasons) table.add_remark(join(where, ", ") + ": " + reason);
}

/// Kernels whose resources changed for better or worse in any cell.
std::vector<std::string> changed_kernels(const std::vector<const Cell*>& compared) {
  std::vector<std::string> names;
  for (const Cell* cell : compared) {
    for (const CaseVerdict& row : cell->comparison.value().cases) {
      const bool tells = row.basis == Basis::compiled && row.verdict < Verdict::same;
      if (tells && std::ranges::count(names, row.name) == 0) names.push_back(row.name);
    }
  }
  return names;
}

std::string cases_by_cells(const Matrix& matrix, const Terminal& terminal) {
  std::vector<const Cell*> compared;
  std::vector<std::string> headings = {"case",
                                       number_of(matrix, matrix.cells[matrix.reference.value()])};
  std::string alignment = "<>";
  for (const Cell& cell : matrix.cells) {
    if (!cell.comparison) continue;
    compared.push_back(&cell);
    headings.insert(headings.end(), {number_of(matrix, cell), ""});
    alignment += "><";
  }

  Table table(alignment, headings);
  std::vector<const SideSeries*> series;
  series.reserve(matrix.reference_result.cases.size());
  for (const CaseResult& row : matrix.reference_result.cases) series.push_back(&row.series);
  const std::string unit = own_unit(series);
  for (const CaseResult& row : matrix.reference_result.cases) {
    const bool measured = row.series.status == Status::measured;
    add_line(
        table,
        {row.name, measured ? format_figure(row.name, row.series, row.cost.typical, unit) : "-"},
        matrix, compared);
    if (compared.empty()) table.add_remark(row.series.reason);
  }
  const std::vector<std::string> kernels = changed_kernels(compared);
  for (const std::string& kernel : kernels) add_line(table, {kernel, ""}, matrix, compared);
  if (series.empty()) {
    return kernels.empty() ? ""
                           : "\nGPU kernels, by the compiler's figures:\n" + table.render(terminal);
  }
  return fmt::format("\nThe reference in {}, and each other cell's time against it:\n{}",
                     unit.empty() ? shared_unit(series) : unit, table.render(terminal));
}

std::string curves_by_cells(const Matrix& matrix) {
  std::string text;
  for (const Cell& cell : matrix.cells) {
    if (!cell.comparison) continue;
    for (const Curve& curve : cell.comparison->curves) {
      text += fmt::format("  {} {}: {}\n", number_of(matrix, cell), curve.sweep.name,
                          describe_ranges(curve));
    }
  }
  return text.empty() ? "" : "\nBy size:\n" + text;
}

std::string notes_of(const Matrix& matrix) {
  std::vector<std::string> notes = matrix.notes;
  if (matrix.reference > 0U) {
    notes.push_back("The plan's reference did not run, so " +
                    number_of(matrix, matrix.cells[*matrix.reference]) + " stands in for it.");
  }
  for (const Cell& cell : matrix.cells) {
    if (!cell.comparison) continue;
    for (const Waived& each : cell.comparison->waived) {
      notes.push_back(fmt::format("In {}, {} is waived until {}: {}", number_of(matrix, cell),
                                  each.name, each.expires, each.reason));
    }
    for (const std::string& note : cell.comparison->notes) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  return note_lines(notes);
}

std::string sentence_for(const Matrix& matrix, Verdict verdict) {
  const auto failed = std::ranges::count(matrix.cells, Cell::Status::failed, &Cell::status);
  if (failed > 0)
    return counted(failed, "cell") + " did not build or start; the reasons are above.";
  if (verdict == Verdict::same) return "no cell is slower than the reference.";
  std::vector<std::string> sentences;
  for (const Cell& cell : matrix.cells) {
    if (!cell.comparison || overall_verdict(*cell.comparison) != verdict) continue;
    sentences.push_back("in " + number_of(matrix, cell) + ", " + conclusion(*cell.comparison));
  }
  return sentences.empty() ? "no two cells could be compared." : join(sentences, "\n  and ");
}

}  // namespace

Headline headline_of(const Matrix& matrix) {
  const std::optional<Verdict> verdict = overall_verdict(matrix);
  if (!verdict) return {counted(matrix.cells.size(), "cell") + "; nothing was measured."};
  const Cell* worst = nullptr;
  double most = -1;
  for (const Cell& cell : matrix.cells) {
    if (cell.status == Cell::Status::failed)
      return {cell.setup.name + " did not build or start.", {cell.reason}};
    if (!cell.comparison || overall_verdict(*cell.comparison) != verdict) continue;
    for (const CaseVerdict& row : cell.comparison->cases) {
      const double size =
          row.ratio && row.verdict == verdict ? std::abs(std::log(row.ratio->estimate)) : 0;
      if (size > most) worst = &cell;
      most = std::max(most, size);
    }
  }
  const auto advised = std::ranges::find_if(matrix.advice, &Advice::confirmed);
  if (verdict == Verdict::faster && advised != matrix.advice.end())
    worst = &matrix.cells.at(advised->best.cell);
  if (worst == nullptr || verdict >= Verdict::same) return {sentence_for(matrix, *verdict)};

  Headline headline = headline_of(*worst->comparison);
  headline.what = "in cell " + number_of(matrix, *worst) + ", " + headline.what;
  if (verdict == Verdict::slower || verdict == Verdict::faster) {
    std::vector<Difference> axes =
        differences(matrix.cells[matrix.reference.value()].setup.axes, worst->setup.axes);
    headline.causes = {describe_differences(std::move(axes)) + "."};
  }
  if (const std::string best = best_settings(matrix); !best.empty())
    headline.details.push_back(best);
  return headline;
}

std::string render(const Matrix& matrix, const Terminal& terminal) {
  std::string text = legend(matrix, terminal);
  if (matrix.reference) text += cases_by_cells(matrix, terminal) + curves_by_cells(matrix);
  text += notes_of(matrix);
  if (const auto verdict = overall_verdict(matrix)) {
    return text + verdict_line(*verdict, sentence_for(matrix, *verdict), terminal) +
           render_advice(matrix, terminal);
  }
  const bool built = matrix.cells.front().status == Cell::Status::built;
  return text + fmt::format("\n{}. {}\n", counted(matrix.cells.size(), "cell"),
                            built ? "All are ready for --no-build, after " +
                                        counted(matrix.builds, "new build") + "."
                                  : "Nothing was built or run.");
}

}  // namespace lockstep

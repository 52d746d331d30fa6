
#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/causes.hpp"
#include "report/changes.hpp"
#include "report/conclusion.hpp"
#include "report/curve.hpp"
#include "report/differences.hpp"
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
    text += std::format("# Cell {}: {} is {}.\n", cell + 1, subject_of(advice),
                        describe_ratios(advice.best.least_ratio, advice.best.most_ratio));
  }
  const Comparison& comparison = matrix.cells.at(cell).comparison.value();
  const auto losses = std::ranges::count(comparison.cases, Verdict::slower, &Finding::verdict);
  if (losses > 0) {
    const Finding& worst = comparison.cases.front();
    text +=
        std::format("# But it is slower in {}: {} by {}.\n", counted(losses, "case"), worst.name,
                    worst.ratio ? format_change(worst.ratio->estimate) : worst.reason);
  }
  return {text + join(first.exports, "\n")};
}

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

TableCell state_of(const Matrix& matrix, const Cell& cell) {
  if (cell.comparison) return TableCell::of(overall_verdict(*cell.comparison));
  if (&cell == &matrix.cells[matrix.reference.value_or(0)] && cell.reason.empty()) {
    return cell.status == Cell::Status::built ? "built, reference" : "reference";
  }
  if (cell.status == Cell::Status::failed) return TableCell::of(Verdict::failed);
  return cell.status == Cell::Status::planned ? "" : std::string(to_string(cell.status));
}

Section legend_section(const Matrix& matrix) {
  const bool timed = !matrix.reference_run.peak_bytes.empty();
  Table table{"<`<><", {"cell", "", "", timed ? "memory" : "", ""}, "cell"};
  for (std::size_t i = 0; i < matrix.cells.size(); ++i) {
    const Cell& cell = matrix.cells[i];
    const double peak = cell.status == Cell::Status::measured ? largest_peak(matrix, i) : 0;
    table.add({cell_number(i), cell.setup.name, what_ran(cell.fingerprint),
               peak > 0 ? format_bytes(peak) : "", state_of(matrix, cell)},
              Detail::summary);
    table.add_remark(cell.reason);
  }
  Section section{"cells", "The cells", "", Section::Place::picture, false};
  section.add(table);
  return section;
}

/// Gives the worst, where a kernel is compiled for several architectures.
const Finding* row_of(const Cell& cell, const std::string& name) {
  const auto& rows = cell.comparison.value().cases;
  const auto row = std::ranges::find(rows, name, &Finding::name);
  return row == rows.end() ? nullptr : &*row;
}

/// Only a change that is established has a colour, so that noise makes no pattern.
TableCell change_cell(const Finding& row) {
  TableCell cell = format_change(row.ratio);
  if (!row.ratio || !has_moved(row.verdict)) return cell;
  cell.tone = row.verdict;
  cell.heat = std::min(1.0, 0.25 + std::abs(std::log2(row.ratio->estimate)) * 0.75);
  return cell;
}

/// Adds one line of the table: `cells` so far, and then the verdict of each of `compared`.
void add_line(Table& table, std::vector<TableCell> cells, const Matrix& matrix,
              const std::vector<const Cell*>& compared) {
  std::map<std::string, std::vector<std::string>> reasons;
  Detail detail = Detail::normal;
  for (const Cell* cell : compared) {
    const Finding* row = row_of(*cell, cells.front().text);
    if (row == nullptr) {
      cells.insert(cells.end(), {"", "-"});
      continue;
    }
    cells.insert(cells.end(), {change_cell(*row), row->is_unchanged ? TableCell::of(*row)
                                                                    : TableCell::of(row->verdict)});
    if (has_moved(row->verdict)) detail = Detail::summary;
    if (!row->reason.empty()) reasons[row->reason].push_back(number_of(matrix, *cell));
  }
  table.add(std::move(cells), detail);
  for (const auto& [reason, where] : reasons) table.add_remark(join(where, ", ") + ": " + reason);
}

/// Gives kernels whose resources changed for better or worse in any cell.
std::vector<std::string> changed_kernels(const std::vector<const Cell*>& compared) {
  std::vector<std::string> names;
  for (const Cell* cell : compared) {
    for (const Finding& row : cell->comparison.value().cases) {
      const bool tells = row.basis == Basis::compiled && row.verdict < Verdict::same;
      if (tells && !std::ranges::contains(names, row.name)) names.push_back(row.name);
    }
  }
  return names;
}

Section cases_by_cells(const Matrix& matrix, const std::vector<const Cell*>& compared) {
  Section section{"cases", "The matrix", "", Section::Place::cause, false};
  if (!matrix.reference) return section;
  Table table{"`>", {"case", cell_number(*matrix.reference)}};
  for (const Cell* cell : compared) {
    table.headings.insert(table.headings.end(), {number_of(matrix, *cell), ""});
    table.columns += "><";
  }
  std::vector<const SideSeries*> series;
  series.reserve(matrix.reference_run.cases.size());
  for (const CaseRun& row : matrix.reference_run.cases) series.push_back(&row.series);
  const std::string unit = own_unit(series);
  for (const CaseRun& row : matrix.reference_run.cases) {
    add_line(
        table,
        {row.name,
         row.is_measured() ? format_figure(row.name, row.series, row.cost.typical, unit) : "-"},
        matrix, compared);
    if (compared.empty()) table.add_remark(row.series.reason);
  }
  for (const std::string& kernel : changed_kernels(compared))
    add_line(table, {kernel, ""}, matrix, compared);
  section.lead = series.empty()
                     ? "GPU kernels, by the compiler's figures:"
                     : std::format("The reference in {}, and each other cell's time against it:",
                                   unit.empty() ? shared_unit(series) : unit);
  section.add(std::move(table));
  return section;
}

/// The matrix itself has no room for them.
Section intervals_section(const Matrix& matrix, const std::vector<const Cell*>& compared) {
  constexpr std::size_t open_rows = 15;
  std::vector<std::pair<const Cell*, const Finding*>> rows;
  IntervalScale scale;
  for (const Cell* cell : compared) {
    for (const Finding& row : cell->comparison.value().cases) {
      if (row.basis == Basis::compiled || row.is_unchanged) continue;
      rows.emplace_back(cell, &row);
      scale.include(row.ratio);
    }
  }
  std::ranges::stable_sort(rows, {}, [](const auto& each) { return each.second->verdict; });
  Table table{"`<>>=<", {"case", "cell", "time", "95% interval", "", "verdict"}};
  for (const auto& [cell, row] : rows) {
    table.add({row->name, number_of(matrix, *cell), format_change(row->ratio),
               format_interval(row->ratio), scale.cell(row->ratio, row->verdict),
               TableCell::of(row->verdict, row->gates)},
              table.rows.size() < open_rows ? Detail::page : Detail::folded);
  }
  Section section{"intervals", "Each case in each cell", "", Section::Place::appendix};
  section.add(std::move(table));
  return section;
}

Section ranges_by_cells(const Matrix& matrix, const std::vector<const Cell*>& compared) {
  Section section{"ranges", "Each cell's curves", "By size:", Section::Place::body, false};
  for (const Cell* cell : compared) {
    for (const Curve& curve : cell->comparison.value().curves) {
      section.add_item(std::format("{} {}: {}", number_of(matrix, *cell), curve.sweep.name,
                                   describe_ranges(curve)));
    }
  }
  return section;
}

Section executables_of_slower(const Matrix& matrix, const std::vector<const Cell*>& compared) {
  Section section{"executables", "What was run"};
  const auto add = [&](const Cell& cell) {
    if (!cell.executable.empty())
      section.add(Paragraph{cell.executable, Paragraph::Kind::property, Detail::summary,
                            number_of(matrix, cell)});
  };
  for (const Cell* cell : compared) {
    if (overall_verdict(cell->comparison.value()) != Verdict::slower) continue;
    if (section.blocks.empty()) add(matrix.cells[matrix.reference.value()]);
    add(*cell);
  }
  return section;
}

Notes notes_of(const Matrix& matrix, const std::vector<const Cell*>& compared) {
  Notes notes = matrix.notes;
  if (matrix.reference > 0U) {
    notes.emplace_back("The plan's reference did not run, so " + cell_number(*matrix.reference) +
                       " stands in for it.");
  }
  for (const Cell* cell : compared) {
    for (const Waived& each : cell->comparison.value().waived) {
      notes.emplace_back(std::format("In {}, {} is waived until {}: {}", number_of(matrix, *cell),
                                     each.name, each.expires, each.reason));
    }
    if (const std::vector<std::string> changes = describe_changes(*cell->comparison);
        !changes.empty())
      notes.emplace_back("Cell " + number_of(matrix, *cell) + ": " + join(changes, " "));
    add_notes(notes, cell->comparison->notes);
  }
  return notes;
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

std::string best_settings(const Matrix& matrix) {
  const auto advice = std::ranges::find_if(matrix.advice, &Advice::confirmed);
  if (advice == matrix.advice.end()) return "";
  return std::format("The best for {} is cell {}: {}, with {} of memory.", subject_of(*advice),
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

Headline headline_of(const Matrix& matrix) {
  const std::optional<Verdict> verdict = overall_verdict(matrix);
  if (!verdict) return {counted(matrix.cells.size(), "cell") + "; nothing was measured."};
  const Cell* worst = nullptr;
  double most = -1;
  for (const Cell& cell : matrix.cells) {
    if (cell.status == Cell::Status::failed)
      return {cell.setup.name + " did not build or start.", {cell.reason}};
    if (!cell.comparison || overall_verdict(*cell.comparison) != verdict) continue;
    for (const Finding& row : cell.comparison->cases) {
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
    headline.causes = profiled_causes(*worst->comparison);
    headline.causes.insert(headline.causes.begin(), describe_differences(std::move(axes)) + ".");
  }
  if (const std::string best = best_settings(matrix); !best.empty())
    headline.details.push_back(best);
  return headline;
}

std::string conclusion(const Matrix& matrix) {
  return sentence_for(matrix, overall_verdict(matrix).value());
}

Sections sections_of(const Matrix& matrix) {
  std::vector<const Cell*> compared;
  std::vector<std::pair<std::string, const Comparison*>> comparisons;
  for (const Cell& cell : matrix.cells) {
    if (!cell.comparison) continue;
    compared.push_back(&cell);
    comparisons.emplace_back(number_of(matrix, cell), &*cell.comparison);
  }
  Sections sections = {legend_section(matrix), cases_by_cells(matrix, compared),
                       curves_section(comparisons), ranges_by_cells(matrix, compared),
                       intervals_section(matrix, compared)};
  for (const auto& [cell, comparison] :
       comparisons) {  // A terminal has the cause in its last line.
    Section adapters = adapters_section(*comparison, Basis::live);
    adapters.title += " In cell " + cell + ".";
    if (adapters.place == Section::Place::cause) sections.push_back(adapters);
    for (const Finding& row : comparison->cases) {
      if (row.explanation.profile)
        sections.push_back(causes_section(row.name + " of cell " + cell, row.explanation));
    }
  }
  sections.push_back(executables_of_slower(matrix, compared));
  sections.push_back(notes_section(notes_of(matrix, compared)));
  std::ranges::move(advice_sections(matrix), std::back_inserter(sections));
  if (overall_verdict(matrix)) return sections;
  const bool built = matrix.cells.at(0).status == Cell::Status::built;
  sections.push_back(opening_section({std::format(
      "{}. {}", counted(matrix.cells.size(), "cell"),
      built ? "All are ready for --no-build, after " + counted(matrix.builds, "new build") + "."
            : "Nothing was built or run.")}));
  return sections;
}

}  // namespace lockstep::report

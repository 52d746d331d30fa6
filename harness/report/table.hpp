#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "results/verdict.hpp"

namespace lockstep {

/// Columns of text, as wide as their content.
class Table {
 public:
  /// `alignment` has '<' or '>' for each column.
  Table(std::string alignment, std::vector<std::string> headings);

  /// `style` colours the last cell.
  void add(std::vector<std::string> cells, Style style = Style::plain);

  /// Colours any cell of the last row.
  void paint(std::size_t column, Style style) { rows_.back().styles.at(column) = style; }

  /// Indented text under the last row.
  void add_remark(const std::string& text);

  std::string render(const Terminal& terminal) const;

 private:
  struct Row {
    std::vector<std::string> cells;
    std::vector<Style> styles;
    std::string remarks;
  };

  std::string alignment_;
  std::vector<Row> rows_;
};

Style style_of(Verdict verdict);

/// The last line of a report, after an empty one.
std::string verdict_line(Verdict verdict, const std::string& sentence, const Terminal& terminal);

/// "+3.8%", or "x120" where a percentage would be hard to read.
std::string format_change(double ratio);

/// Four significant digits: "152.0", "48210", "1.250M".
std::string format_rate(double per_second);

/// "21.4 MB"; a MB is a million bytes.
std::string format_bytes(double bytes);

/// How reports call a matrix's cell: "#1" for the first.
std::string cell_number(std::size_t index);

/// "1.71 ms"
std::string format_duration(double seconds);

/// "timesteps/s" if every case that ran calls its iteration a timestep, else "iterations/s".
std::string rate_unit(const std::vector<const SideSeries*>& cases);

/// The unit that a case asks to be shown in; empty if it does not.
std::string own_unit(const SideSeries& series);

/// The unit that all cases that ran ask to be shown in, such as "MB/s"; empty if there is none.
std::string own_unit(const std::vector<const SideSeries*>& cases);

/// What heads a column of cases that have no own unit in common.
std::string shared_unit(const std::vector<const SideSeries*>& cases);

/// Each in a paragraph of its own.
std::string note_lines(const std::vector<std::string>& notes);

/// "Buffers for MPI: direct in 7 cases, staged in 6 cases\n"; empty if no case tells.
std::string transport_line(const std::vector<const SideSeries*>& cases);

}  // namespace lockstep

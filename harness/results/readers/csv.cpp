// Tables with a header, and commas, semicolons or tabs between their cells.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "results/readers/benchmark_rows.hpp"
#include "results/readers/csv_cells.hpp"
#include "results/readers/csv_columns.hpp"
#include "results/readers/formats.hpp"
#include "results/readers/lines.hpp"
#include "results/readers/units.hpp"

namespace lockstep::readers {
namespace {

bool is_numeric(const std::string& cell) {
  return to_decimal(cell, '.') || to_decimal(cell, ',');
}

bool is_missing(const std::string& cell) {
  return contains("||-|na|n/a|#n/a|null|none|error|failed|timeout|", "|" + lower_case(cell) + "|");
}

struct Header {
  Records rows;  ///< It stands at the header.
  char separator;
};

enum class Fit { none, unclear, clear };

/// How well a line does as a header. A clear one names a figure.
Fit fit_of(const Records& header, const FigureHints& hints) {
  const std::vector<std::string>& headings = header.cells();
  Records row = header;
  if (std::ranges::count(headings, false, &std::string::empty) < 2 ||
      std::ranges::any_of(headings, is_numeric) || !row.next() || row.cells().size() < 2) {
    return Fit::none;
  }
  const bool same_width = row.cells().size() == headings.size();
  const bool has_number = std::ranges::any_of(row.cells(), is_numeric);
  const bool is_data = has_number || (same_width && std::ranges::any_of(row.cells(), is_missing));
  if (is_data && !Columns(headings, hints).measures.empty()) return Fit::clear;
  return same_width && has_number ? Fit::unclear : Fit::none;
}

/// The first that fits best, below any title.
std::optional<Header> find_header(std::string_view text, const FigureHints& hints) {
  constexpr std::size_t most_lines = 100;
  constexpr std::size_t longest_header = 100'000;
  std::optional<Header> unclear;
  for (std::size_t line = 1; line <= most_lines && !text.empty(); ++line) {
    const std::string_view first = text.substr(0, text.find('\n'));
    for (const char separator : {'\t', ';', ','}) {
      if (first.size() > longest_header || first.find(separator) == std::string_view::npos)
        continue;
      Records header(text, separator, line);
      const Fit fit = header.next() && header.line() == line ? fit_of(header, hints) : Fit::none;
      if (fit == Fit::clear) return Header{header, separator};
      if (fit == Fit::unclear && !unclear) unclear = Header{header, separator};
    }
    text.remove_prefix(std::min(first.size() + 1, text.size()));
  }
  return unclear;
}

class CsvReader {
 public:
  CsvReader(const Header& header, const FigureHints& hints, RunBuilder& builder)
      : header_(header),
        headings_(header.rows.cells()),
        columns_(headings_, hints),
        hints_(hints),
        builder_(builder) {}

  void read() {
    if (columns_.measures.empty()) {
      builder_.refuse(
          header_.rows.line(), "no heading says which column is a time or a rate",
          "Name its unit, as in 'time (ms)'. For the last column, --unit or --better does.");
    }
    const bool of_benchmark = columns_.find("real-time") && columns_.find("time-unit");
    if (of_benchmark) columns_.measures = {{*columns_.find("real-time"), "", {}}};
    find_decimal_mark();
    if (of_benchmark) {
      read_benchmark_rows();
      return;
    }
    builder_.saw_format("CSV");
    drop_measured_keys();
    for (Records row = header_.rows; next(row);) add(row);
  }

 private:
  /// Passes over comments and repeated headers.
  bool next(Records& row) const {
    while (row.next()) {
      if (row.has_open_quote()) builder_.refuse(row.line(), "a quote is never closed");
      const std::vector<std::string>& cells = row.cells();
      if (cells == headings_ || (cells.size() == 1 && cells[0].starts_with('#'))) continue;
      std::size_t used = cells.size();
      while (used > 0 && cells[used - 1].empty()) --used;
      if (cells.size() > columns_.measures.back().column && used <= headings_.size() &&
          (cells.size() >= headings_.size() || headings_[cells.size()].empty())) {
        return true;
      }
      builder_.refuse(row.line(),
                      fmt::format("the row has {}, and the header {}",
                                  counted(cells.size(), "cell"), headings_.size()),
                      cells.size() < headings_.size()
                          ? "If it is cut off, or is a remark, delete it."
                          : "A decimal comma needs quotes, or semicolons between the cells.");
    }
    return false;
  }

  static const std::string& cell(const Records& row, std::optional<std::size_t> column) {
    static const std::string none;
    return column && *column < row.cells().size() ? row.cells()[*column] : none;
  }

  /// Numbers to the right of a figure are more likely other measurements than keys.
  void drop_measured_keys() {
    std::vector<std::size_t> suspects = columns_.keys;
    std::erase_if(suspects, [&](std::size_t key) {
      return key < columns_.measures.front().column ||
             contains(" size bytes n ranks nodes threads atoms ", " " + columns_.slugs[key] + " ");
    });
    for (Records row = header_.rows; !suspects.empty() && next(row);) {
      for (const std::size_t key : suspects) {
        if (is_numeric(cell(row, key))) std::erase(columns_.keys, key);
      }
    }
  }

  void find_decimal_mark() {
    std::optional<std::pair<std::size_t, std::string>> doubtful;
    bool has_whole_numbers = false;
    for (Records row = header_.rows; mark_ == 0 && next(row);) {
      for (const Columns::Measure& measure : columns_.measures) {
        const std::string& text = cell(row, measure.column);
        if (mark_ != 0 || !is_numeric(text)) continue;
        mark_ = decimal_mark_in(text);
        const bool is_whole = text.find_first_of(".,") == std::string::npos;
        has_whole_numbers = has_whole_numbers || is_whole;
        if (!is_whole && !doubtful) doubtful = {row.line(), text};
      }
    }
    if (mark_ != 0) return;
    mark_ = doubtful && contains(doubtful->second, ",") ? ',' : '.';
    // Semicolons are there to free the comma. Otherwise the point is the usual mark.
    const bool is_usual = (mark_ == ',') == (header_.separator == ';');
    if (!doubtful || is_usual) return;
    if (mark_ == ',' || has_whole_numbers) {
      builder_.refuse(
          doubtful->first, excerpt(doubtful->second) + " may have decimals, or thousands",
          "Save the numbers without separators for thousands, and with a fourth decimal.");
    }
    builder_.warn(doubtful->first,
                  "the point in " + doubtful->second + " was read as a decimal point");
  }

  std::optional<double> number_in(const Records& row, std::size_t column) const {
    const std::string& text = cell(row, column);
    const std::optional<double> number = to_decimal(text, mark_);
    if (number || is_missing(text)) return number;
    builder_.refuse(row.line(),
                    fmt::format("{} under {} is not a number{}", excerpt(text), headings_[column],
                                is_numeric(text) ? " with the decimal mark of the others" : ""));
  }

  /// Words first, so that the order of the columns matters less.
  void name_after_keys(const Records& row) {
    name_.clear();
    numbers_.clear();
    for (const std::size_t key : columns_.keys) {
      std::string_view text = cell(row, key);
      if (text.empty()) continue;
      if (!is_digit(text[0]) || !is_numeric(cell(row, key))) {
        name_.append(name_.empty() ? "" : "/").append(text);
        continue;
      }
      // A spreadsheet may write 2 as 2.0, but 4.10 is no 4.1.
      const std::size_t mark = text.find_last_not_of('0');
      if (mark < text.size() && text[mark] == mark_ && text.size() - mark < 4)
        text = text.substr(0, mark);
      numbers_.append("/").append(columns_.slugs[key]).append(":").append(text);
    }
    name_.append(name_.empty() && !numbers_.empty() ? "csv" : "").append(numbers_);
  }

  const Unit& unit_of(const Records& row, const Columns::Measure& measure) {
    const std::string& unit_name = cell(row, columns_.unit_column);
    if (!measure.unit && (!row_unit_ || row_unit_->name != unit_name)) {
      row_unit_ = unit_for(unit_name, hints_);
      if (!row_unit_) {
        builder_.refuse(row.line(),
                        "the unit " + excerpt(unit_name) + " is neither a time nor a rate",
                        "Say which way it goes: --better more, or --better less.");
      }
    }
    return measure.unit ? *measure.unit : *row_unit_;
  }

  void add(const Records& row) {
    builder_.begin_run();
    name_after_keys(row);
    const std::size_t key_length = name_.size();
    const std::string status = lower_case(cell(row, status_));
    for (const Columns::Measure& measure : columns_.measures) {
      name_.resize(key_length);
      if (columns_.measures.size() > 1 || name_.empty()) {
        name_.append(name_.empty() ? "" : "/").append(measure.metric);
      }
      const Entry entry{row.line(), name_};
      const std::optional<double> number = number_in(row, measure.column);
      if (status.starts_with("fail") || status.starts_with("error")) {
        builder_.add_lack(entry, Status::failed, "its status is " + status);
      } else if (number) {
        builder_.add(entry, unit_of(row, measure), {*number});
      } else {
        builder_.add_lack(entry, Status::skipped, no_result("the cell has no number"));
      }
    }
  }

  void read_benchmark_rows() {
    BenchmarkRows rows(builder_);
    for (Records row = header_.rows; next(row);) {
      BenchmarkRow run;
      run.line = row.line();
      run.name = cell(row, columns_.find("name"));
      run.time_unit = cell(row, columns_.find("time-unit"));
      run.real_time = number_in(row, columns_.measures.front().column);
      run.iterations = cell(row, columns_.find("iterations")).empty() ? 0 : 1;
      run.error = lower_case(cell(row, columns_.find("error-occurred"))) == "true";
      run.message = cell(row, columns_.find("error-message"));
      run.skipped = !run.error && !run.message.empty();
      rows.add(run);
    }
    rows.finish();
  }

  const Header& header_;
  std::vector<std::string> headings_;
  Columns columns_;
  const FigureHints& hints_;
  RunBuilder& builder_;
  std::optional<std::size_t> status_ = columns_.find("status");
  char mark_ = 0;
  std::string name_;
  std::string numbers_;
  std::optional<Unit> row_unit_;
};

}  // namespace

void read_csv(std::string_view text, const FigureHints& hints, RunBuilder& builder) {
  if (const auto header = find_header(text, hints)) CsvReader(*header, hints, builder).read();
}

}  // namespace lockstep::readers

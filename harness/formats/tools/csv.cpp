// This file reads any table with a header, and commas, semicolons or tabs between its cells.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/csv_columns.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

enum class Fit { none, unclear, clear };

/// Says how well a line does as a header. A clear one names a figure.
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
  const auto is_figure = [&](const std::string& text) {
    return text == hints.column || Heading(text, hints).role == Heading::Role::figure;
  };
  if (is_data && std::ranges::any_of(headings, [&](const std::string& text) {
        return !text.empty() && is_figure(text);
      }))
    return Fit::clear;
  return same_width && has_number ? Fit::unclear : Fit::none;
}

/// Looks under the first header that fits best, below any title.
std::optional<CsvTable> find_table(std::string_view text, const FigureHints& hints,
                                   RunBuilder& builder) {
  constexpr std::size_t max_lines = 100;
  constexpr std::size_t longest_header = 100'000;
  std::optional<CsvTable> unclear;
  for (std::size_t line = 1; line <= max_lines && !text.empty(); ++line) {
    const std::string_view first = text.substr(0, text.find('\n'));
    for (const char separator : {'\t', ';', ','}) {
      if (first.size() > longest_header || !first.contains(separator)) continue;
      Records header(text, separator, line);
      const Fit fit = header.next() && header.line() == line ? fit_of(header, hints) : Fit::none;
      if (fit == Fit::clear) return CsvTable(header, separator, builder, false);
      if (fit == Fit::unclear && !unclear) unclear.emplace(header, separator, builder, false);
    }
    text.remove_prefix(std::min(first.size() + 1, text.size()));
  }
  return unclear;
}

class CsvReader {
 public:
  CsvReader(CsvTable table, const FigureHints& hints, RunBuilder& builder)
      : table_(std::move(table)),
        columns_(table_, hints, builder),
        hints_(hints),
        builder_(builder) {}

  void read() {
    builder_.saw_format("CSV");
    std::vector<std::size_t> figures;
    figures.reserve(columns_.measures.size());
    for (const Columns::Measure& measure : columns_.measures) figures.push_back(measure.column);
    table_.expect_numbers_in(figures);
    while (table_.next()) {
      if (!is_total()) add();
    }
  }

 private:
  std::optional<std::size_t> first_among(std::string_view slugs) const {
    const auto found = std::ranges::find_if(
        table_.slugs(), [&](const std::string& slug) { return is_among(slug, slugs); });
    return found == table_.slugs().end() ? std::nullopt : table_.find(*found);
  }

  /// A kernel may be called "sum" too, so that must also add up.
  bool is_total() {
    const std::string word =
        columns_.keys.empty() ? "-" : to_slug(table_.cell(columns_.keys.front()));
    const bool is_called_so = is_among(word, " total totals grand-total subtotal overall ") ||
                              is_among(lower_case(table_.cell(0)), " total totals ");
    if (rows_ > 0 && is_called_so) return true;
    const double figure = table_.number(columns_.measures.front().column).value_or(0);
    const auto is_near = [&](double value) {
      return rows_ > 1 && std::abs(figure - value) <= 0.005 * value;
    };
    if ((word.empty() || is_among(word, " sum all ")) && is_near(sum_)) return true;
    if (is_among(word, " mean average avg ") && is_near(sum_ / rows_)) return true;
    sum_ += figure;
    ++rows_;
    return false;
  }

  /// Words first, so that the order of the columns matters less.
  void name_after_keys() {
    name_.clear();
    numbers_.clear();
    for (const std::size_t key : columns_.keys) {
      std::string_view text = table_.cell(key);
      if (text.empty()) continue;
      if (!is_digit(text[0]) || !is_numeric(text)) {
        name_.append(name_.empty() ? "" : "/").append(text);
        continue;
      }
      // A spreadsheet may write 2 as 2.0, but 4.10 is no 4.1.
      const std::size_t mark = text.find_last_not_of('0');
      if (mark < text.size() && text[mark] == table_.decimal_mark() && text.size() - mark < 4)
        text = text.substr(0, mark);
      numbers_.append("/").append(table_.slugs()[key]).append(":").append(text);
    }
    name_.append(name_.empty() && !numbers_.empty() ? "csv" : "").append(numbers_);
  }

  const Unit& unit_of(const Columns::Measure& measure) {
    const std::string& unit_name = table_.cell(columns_.unit_column);
    if (!measure.unit && (!row_unit_ || row_unit_->name != unit_name)) {
      row_unit_ = unit_for(unit_name, hints_);
      if (!row_unit_) {
        builder_.refuse(table_.line(),
                        "the unit " + excerpt(unit_name) + " is neither a time nor a rate",
                        "Say which way it goes: --better more, or --better less.");
      }
    }
    return measure.unit ? *measure.unit : *row_unit_;
  }

  void add() {
    if (builder_.keeps_occasions_apart()) {
      builder_.begin_occasion({table_.time(date_), table_.cell(commit_), "", table_.cell(host_)});
    }
    builder_.begin_run(run_.has_value());
    name_after_keys();
    const std::size_t key_length = name_.size();
    const std::string status = lower_case(table_.cell(status_));
    for (const Columns::Measure& measure : columns_.measures) {
      name_.resize(key_length);
      if (columns_.measures.size() > 1 || name_.empty())
        name_.append(name_.empty() ? "" : "/").append(table_.slugs()[measure.column]);
      const Entry entry{table_.line(), name_};
      if (status.starts_with("fail") || status.starts_with("error")) {
        builder_.add_missing(entry, Status::failed, "its status is " + status);
      } else {
        static const Unit none;
        const bool needs_unit = measure.unit || table_.number(measure.column);
        table_.add(entry, measure.column, needs_unit ? unit_of(measure) : none);
      }
    }
  }

  CsvTable table_;
  Columns columns_;
  const FigureHints& hints_;
  RunBuilder& builder_;
  std::optional<std::size_t> status_ = table_.find("status");
  std::optional<std::size_t> date_ = first_among(" date datetime timestamp time-stamp start-time ");
  std::optional<std::size_t> commit_ = first_among(" commit sha ");
  std::optional<std::size_t> host_ = first_among(" host hostname ");
  std::optional<std::size_t> run_ =
      first_among(" run run-id rep repeat repetition trial sample iteration iter ");
  double sum_ = 0;
  int rows_ = 0;
  std::string name_;
  std::string numbers_;
  std::optional<Unit> row_unit_;
};

}  // namespace

void read_csv(std::string_view text, const FigureHints& hints, RunBuilder& builder) {
  if (auto table = find_table(text, hints, builder))
    CsvReader(std::move(*table), hints, builder).read();
}

}  // namespace lockstep::readers

#include "formats/csv_table.hpp"

#include <csv.h>

#include <algorithm>
#include <format>
#include <utility>

#include "base/text.hpp"
#include "formats/lines.hpp"
#include "model/dates.hpp"

namespace lockstep::readers {
namespace {

struct CsvLine {
  std::vector<std::string>& cells;
  bool is_ended = false;
};

void on_cell(void* text, std::size_t size, void* data) {
  constexpr std::size_t max_cells = 10'000;
  std::vector<std::string>& cells = static_cast<CsvLine*>(data)->cells;
  if (cells.size() < max_cells) cells.emplace_back(trimmed({static_cast<const char*>(text), size}));
}

void on_end(int /*character*/, void* data) {
  static_cast<CsvLine*>(data)->is_ended = true;
}

/// No tool writes one, but a spreadsheet's user may.
bool is_added_total(const Records& row) {
  const std::vector<std::string>& cells = row.cells();
  const auto is_total = [](const std::string& cell) {
    return is_among(lower_case(cell), " total totals ");
  };
  const auto is_word = [](const std::string& cell) { return !cell.empty() && !is_numeric(cell); };
  return std::ranges::any_of(cells, is_total) && std::ranges::count_if(cells, is_word) == 1 &&
         !Records(row).next();
}

}  // namespace

bool Records::next() {
  while (!rest_.empty()) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, static_cast<unsigned char>(separator_));
    csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    cells_.clear();
    CsvLine record{cells_};
    // It goes line by line, since the library does not count them.
    for (line_ = next_line_; !record.is_ended && !rest_.empty(); ++next_line_) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      csv_parse(&parser, line.data(), line.size(), on_cell, on_end, &record);
      csv_parse(&parser, "\n", 1, on_cell, on_end, &record);
    }
    csv_free(&parser);
    open_quote_ = !record.is_ended;
    if (open_quote_ || !std::ranges::all_of(cells_, &std::string::empty)) return true;
  }
  return false;
}

bool is_numeric(std::string_view cell) {
  return to_decimal(cell, '.') || to_decimal(cell, ',');
}

bool is_missing(const std::string& cell) {
  return cell.empty() ||
         is_among(lower_case(cell), " - na n/a #n/a null none error failed timeout ");
}

char decimal_mark_in(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const char mark = cell[last];
  if (cell.find(mark) < last) return mark == '.' ? ',' : '.';
  const std::string_view whole = cell.substr(0, last);
  const bool may_be_grouped = cell.size() - last == 4 && !whole.empty() && whole.size() <= 3 &&
                              whole[0] != '0' && std::ranges::all_of(whole, is_digit) &&
                              std::ranges::all_of(cell.substr(last + 1), is_digit);
  return may_be_grouped ? '\0' : mark;
}

std::optional<double> to_decimal(std::string_view cell, char mark) {
  if (const auto number = mark == '.' ? to_number(cell) : std::nullopt) return number->value;
  std::string plain;
  bool past_mark = false;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const char c = cell[i];
    if (c == mark || (c != '.' && c != ',' && c != ' ' && c != '\'')) {
      plain += c == mark ? '.' : c;
      past_mark = past_mark || c == mark;
      continue;
    }
    const std::string_view group = cell.substr(i + 1, 4);
    if (past_mark || i == 0 || std::ranges::find_if_not(group, is_digit) - group.begin() != 3) {
      return std::nullopt;
    }
  }
  const std::optional<Printed> number = to_number(plain);
  return number ? std::optional(number->value) : std::nullopt;
}

CsvTable::CsvTable(const Records& header, char separator, RunBuilder& builder, bool among_text)
    : header_(header),
      row_(header),
      separator_(separator),
      builder_(&builder),
      among_text_(among_text),
      headings_(header.cells()) {
  for (const std::string& heading : headings_) slugs_.push_back(to_slug(heading));
}

std::vector<CsvTable> CsvTable::all_in(std::string_view text, std::string_view mark,
                                       const std::vector<std::string>& slugs, RunBuilder& builder) {
  std::vector<CsvTable> tables;
  if (!contains(text, mark)) return tables;
  std::size_t line = 1;
  for (std::size_t at = text.find(mark); at < text.size(); at = text.find(mark)) {
    const std::size_t start = text.rfind('\n', at) + 1;
    line += static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n'));
    text.remove_prefix(start);
    const std::string_view first = text.substr(0, text.find('\n'));
    for (const char separator : {',', '\t', ';', '|'}) {
      Records header(first, separator, line);
      if (!header.next()) continue;
      const CsvTable table(header, separator, builder, true);
      if (!std::ranges::all_of(
              slugs, [&](const std::string& slug) { return table.find(slug).has_value(); }))
        continue;
      const std::size_t next = text.find(mark, first.size());
      Records whole(text.substr(0, next < text.size() ? text.rfind('\n', next) + 1 : next),
                    separator, line);
      whole.next();
      tables.emplace_back(whole, separator, builder, true);
      break;
    }
    text.remove_prefix(first.size());
  }
  return tables;
}

std::optional<std::size_t> CsvTable::find(std::string_view slug) const {
  const auto found = std::ranges::find(slugs_, slug);
  if (found == slugs_.end()) return std::nullopt;
  return static_cast<std::size_t>(found - slugs_.begin());
}

void CsvTable::expect_numbers_in(const std::vector<std::size_t>& columns) {
  std::optional<std::pair<std::size_t, std::string>> doubtful;
  bool has_whole_numbers = false;
  for (const std::size_t column : columns) last_number_ = std::max(last_number_, column);
  for (rewind(); mark_ == 0 && next();) {
    for (const std::size_t column : columns) {
      const std::string& text = cell(column);
      if (mark_ != 0 || !is_numeric(text)) continue;
      mark_ = decimal_mark_in(text);
      const bool is_whole = text.find_first_of(".,") == std::string::npos;
      has_whole_numbers = has_whole_numbers || is_whole;
      if (!is_whole && !doubtful) doubtful = {line(), text};
    }
  }
  rewind();
  if (mark_ != 0) return;
  mark_ = doubtful && contains(doubtful->second, ",") ? ',' : '.';
  // Semicolons are there to free the comma. Otherwise the point is the usual mark.
  const bool is_usual = (mark_ == ',') == (separator_ == ';');
  if (!doubtful || is_usual) return;
  if (mark_ == ',' || has_whole_numbers) {
    builder_->refuse(
        doubtful->first, excerpt(doubtful->second) + " may have decimals, or thousands",
        "Save the numbers without separators for thousands, and with a fourth decimal.");
  }
  builder_->warn(doubtful->first,
                 "the point in " + doubtful->second + " was read as a decimal point");
}

bool CsvTable::next() {
  while (row_.next()) {
    if (row_.has_open_quote()) builder_->refuse(line(), "a quote is never closed");
    const std::vector<std::string>& cells = row_.cells();
    if (cells == headings_ || (cells.size() == 1 && cells[0].starts_with('#'))) continue;
    if (among_text_ && cells.size() < 3 && std::ranges::none_of(cells, is_numeric)) continue;
    if (among_text_ && is_added_total(row_)) continue;
    std::size_t used = cells.size();
    while (used > 0 && cells[used - 1].empty()) --used;
    if (cells.size() > last_number_ && used <= headings_.size() &&
        (cells.size() >= headings_.size() || headings_[cells.size()].empty()))
      return true;
    builder_->refuse(line(),
                     std::format("the row has {}, and the header {}", counted(cells.size(), "cell"),
                                 headings_.size()),
                     cells.size() < headings_.size()
                         ? "If it is cut off, or is a remark, delete it."
                         : "A decimal comma needs quotes, or semicolons between the cells.");
  }
  return false;
}

const std::string& CsvTable::cell(std::optional<std::size_t> column) const {
  static const std::string none;
  return column && *column < row_.cells().size() ? row_.cells()[*column] : none;
}

std::optional<double> CsvTable::number(std::optional<std::size_t> column) const {
  const std::string& text = cell(column);
  const std::optional<double> number = to_decimal(text, mark_);
  if (number || is_missing(text)) return number;
  builder_->refuse(
      line(), std::format("{} under {} is not a number{}", excerpt(text), headings_[column.value()],
                          is_numeric(text) ? " with the decimal mark of the others" : ""));
}

double CsvTable::required_number(std::size_t column) const {
  if (const std::optional<double> found = number(column)) return *found;
  builder_->refuse(line(), "there is no number under " + headings_[column]);
}

std::string CsvTable::time(std::optional<std::size_t> column) const {
  constexpr std::int64_t year_2001 = 1'000'000'000;
  const std::string& text = cell(column);
  const std::int64_t seconds = to_count(text.substr(0, text.find('.'))).value_or(0);
  std::string found =
      seconds > year_2001 && seconds < 4 * year_2001 ? format_time(seconds) : find_time(text);
  if (!found.empty() || is_missing(text)) return found;
  builder_->refuse(line(), "the date " + excerpt(text) + " could be read in several ways",
                   "Write it as year, month and day, as in 2026-08-07.");
}

void CsvTable::add(const Entry& entry, std::size_t column, const Unit& unit, double spread) const {
  if (const std::optional<double> figure = number(column)) {
    builder_->add(entry, unit, {*figure, 0, spread});
  } else {
    builder_->add_missing(entry, Status::skipped, no_result("the cell has no number"));
  }
}

}  // namespace lockstep::readers

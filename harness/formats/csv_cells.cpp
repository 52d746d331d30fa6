#include "formats/csv_cells.hpp"

#include <csv.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/lines.hpp"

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

}  // namespace

bool Records::next() {
  while (!rest_.empty()) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, static_cast<unsigned char>(separator_));
    csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    cells_.clear();
    CsvLine record{cells_};
    // Line by line, since the library does not count them.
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

}  // namespace lockstep::readers

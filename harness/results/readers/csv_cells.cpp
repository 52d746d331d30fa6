#include "results/readers/csv_cells.hpp"

#include <algorithm>

#include "results/readers/lines.hpp"

namespace lockstep::readers {

bool Records::next() {
  constexpr std::size_t most_cells = 10'000;
  while (!rest_.empty()) {
    line_ = next_line_++;
    std::size_t count = 0;
    for (bool more = true; more;) {
      if (count < most_cells) ++count;
      if (cells_.size() < count) cells_.emplace_back();
      take_cell(cells_[count - 1]);
      more = rest_.starts_with(separator_);
      if (!rest_.empty()) rest_.remove_prefix(1);
    }
    cells_.resize(count);
    if (open_quote_ || !std::ranges::all_of(cells_, &std::string::empty)) return true;
  }
  return false;
}

void Records::take_cell(std::string& cell) {
  cell.clear();
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  while (rest_.starts_with('"')) {
    const std::size_t close = rest_.find('"', 1);
    open_quote_ = close == std::string_view::npos;
    const std::string_view quoted = rest_.substr(1, close - 1);
    next_line_ += static_cast<std::size_t>(std::ranges::count(quoted, '\n'));
    rest_.remove_prefix(open_quote_ ? rest_.size() : close + 1);
    cell.append(quoted).append(rest_.starts_with('"') ? "\"" : "");
  }
  std::size_t length = 0;
  while (length < rest_.size() && rest_[length] != separator_ && rest_[length] != '\n') ++length;
  cell.append(rest_.substr(0, length));
  rest_.remove_prefix(length);
  if (const std::string_view bare = trimmed(cell); bare.size() < cell.size()) {
    cell = std::string(bare);
  }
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

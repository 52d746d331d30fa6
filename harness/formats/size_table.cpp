#include "formats/size_table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

/// "3.3" under "2.93", or "Pa" under "Pass".
bool is_shortened(std::string_view cell, std::string_view above) {
  const auto number = to_number(cell);
  const auto number_above = to_number(above);
  if (!number) return number_above || (cell.size() < above.size() && above.starts_with(cell));
  // Some print a fixed count of digits, not of decimals.
  return number_above && cell.size() < above.size() + 1 && number->step > 2 * number_above->step;
}

[[noreturn]] void refuse_as_cut(const Lines& line, const RunBuilder& builder) {
  builder.refuse(line.number(), "the row " + excerpt(line.text()) + " is cut off",
                 "Let the run finish, or delete that line.");
}

}  // namespace

SizeTable::SizeTable(Title title, std::vector<std::string> headings, bool has_sizes,
                     std::size_t line)
    : title_(std::move(title)),
      headings_(std::move(headings)),
      has_sizes_(has_sizes),
      line_(line) {}

bool SizeTable::takes(const Lines& line, const RunBuilder& builder) {
  const Words& words = line.words();
  if (!has_sizes_) {
    const bool is_row =
        rows_ == 0 && to_number(words[0]) && (words.size() == 1 || to_number(words[1]));
    rows_ += is_row ? 1 : 0;
    return is_row;
  }

  const std::optional<std::int64_t> size = to_count(words[0]);
  const bool is_next = size && size_ > 0 && *size % 2 == 0 && *size / 2 == size_;
  const bool has_figure = words.size() > 1 && (is_digit(words[1][0]) || to_number(words[1]));
  const bool may_be_cut = line.is_unended() && words.size() == 1 && !interrupted_;
  if (!size || !(is_next || has_figure || may_be_cut)) {
    refuse_hidden_row(line, builder);
    interrupted_ = true;
    return false;
  }
  const bool has_columns = columns_ == 0 || words.size() == columns_;
  const bool starts_again =
      has_columns && *size <= first_size_ && contains(line.text(), ".") && !saw_other_numbers_;
  const bool fits = has_columns && *size >= size_ && !saw_other_numbers_;
  if (interrupted_ && !is_next && !fits && !starts_again) {
    saw_other_numbers_ = true;
    return false;
  }
  if (!may_be_cut && (*size < size_ || (*size == size_ && size_ > first_size_))) {
    builder.refuse(line.number(),
                   std::format("size {} follows size {} in one table, so two jobs wrote to this "
                               "file at once, or a header is lost",
                               *size, size_),
                   "Give each job a file of its own.");
  }
  if (first_size_ == 0) first_size_ = *size;
  size_ = *size;
  ++rows_;
  interrupted_ = false;
  return true;
}

/// Other output that did not end its line has the next row behind it.
void SizeTable::refuse_hidden_row(const Lines& line, const RunBuilder& builder) const {
  const Words& words = line.words();
  const std::size_t columns = std::max(columns_, headings_.size());
  if (words.size() < columns || columns < 2 || words[0].starts_with('#')) return;
  const auto row = words.end() - static_cast<std::ptrdiff_t>(columns);
  const bool has_size = size_ > 0
                            ? row->ends_with(std::to_string(2 * static_cast<std::uint64_t>(size_)))
                            : is_digit(row->back());
  const auto figures = std::count_if(
      row + 1, words.end(), [](auto word) { return contains(word, ".") && to_number(word); });
  const bool is_spaced = row[1].data() - row->data() > std::ssize(*row) + 3;
  if (!has_size || 3 * figures < std::ssize(headings_) - 1 || !is_spaced) return;
  builder.refuse(line.number(),
                 "the row " + excerpt(line.text()) + " has other output in front of it",
                 "Delete that.");
}

void SizeTable::require_whole(const Lines& line, const RunBuilder& builder) {
  const Words& words = line.words();
  if (columns_ == 0) columns_ = std::max(words.size(), headings_.size());
  const bool is_cut = line.is_unended() && is_shortened(words.back(), last_cell_);
  if (words.size() < columns_ || is_cut) {
    refuse_as_cut(line, builder);
  }
  if (words.size() > columns_) {
    builder.refuse(line.number(), "the row " + excerpt(line.text()) + " has too many columns",
                   "If other output got into it, delete that.");
  }
  last_cell_ = words.back();
}

void SizeTable::add(const Lines& line, std::size_t column, const Unit& unit,
                    const std::vector<std::size_t>& shown, RunBuilder& builder,
                    std::string_view variant) {
  const Words& words = line.words();
  const std::optional<Printed> figure = to_number(words.at(column));
  if (!figure) {
    builder.refuse(line.number(), std::format("{} under {} is not a number", excerpt(words[column]),
                                              headings_.at(column)));
  }
  // A first row has none above it to go by, but all these programs print two decimals.
  if (line.is_unended() && rows_ == 1 && column + 1 == words.size() && figure->step > 0.05) {
    refuse_as_cut(line, builder);
  }
  Workload* first =
      builder.add(entry(line, variant), for_messages_of(static_cast<double>(size_), unit), *figure);
  if (first == nullptr) return;
  first->attributes["iteration"] = "message";
  for (const std::size_t other : shown) {
    if (other != column) first->attributes[headings_.at(other)] = words.at(other);
  }
}

Entry SizeTable::entry(const Lines& line, std::string_view variant) {
  case_name_.assign(title_.name).append(variant);
  if (has_sizes_) case_name_.append("/bytes:").append(std::to_string(size_));
  return {line.number(), case_name_, title_.setting, title_.options};
}

void SizeTable::close(RunBuilder& builder) const {
  builder.add_table({line_, title_.name, title_.setting, title_.options}, has_rows());
}

}  // namespace lockstep::readers

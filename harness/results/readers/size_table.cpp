#include "results/readers/size_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "results/readers/units.hpp"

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

SizeTable::SizeTable(std::string name, std::string setting, std::vector<std::string> headings,
                     bool has_sizes, std::size_t line)
    : name_(std::move(name)),
      setting_(std::move(setting)),
      headings_(std::move(headings)),
      has_sizes_(has_sizes),
      line_(line) {}

bool SizeTable::takes(const Lines& line, const RunBuilder& builder) {
  const Words& words = line.words();
  if (ended_) return false;
  if (!has_sizes_) {
    ended_ = to_number(words[0]) && (words.size() == 1 || to_number(words[1]));
    rows_ += ended_ ? 1 : 0;
    return ended_;
  }

  const std::optional<std::int64_t> size = to_count(words[0]);
  const bool is_next = size && size_ > 0 && *size % 2 == 0 && *size / 2 == size_;
  const bool has_figure = words.size() > 1 && (is_digit(words[1][0]) || to_number(words[1]));
  const bool may_be_cut = line.is_unended() && words.size() == 1 && !interrupted_;
  if (!size || !(is_next || has_figure || may_be_cut)) {
    interrupted_ = true;
    return false;
  }
  const bool fits = *size >= size_ && (columns_ == 0 || words.size() == columns_);
  if (!fits && interrupted_ && !is_next) {  // Some other program's numbers.
    ended_ = true;
    return false;
  }
  if (*size < size_ && !may_be_cut) {
    builder.refuse(line.number(), fmt::format("size {} follows size {} in one table", *size, size_),
                   "If two runs wrote to this file at once, or a header is lost, separate them.");
  }
  size_ = *size;
  ++rows_;
  interrupted_ = false;
  return true;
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
    builder.refuse(line.number(), fmt::format("{} under {} is not a number", excerpt(words[column]),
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
  case_name_.assign(name_).append(variant);
  if (has_sizes_) case_name_.append("/bytes:").append(std::to_string(size_));
  return {line.number(), case_name_, setting_};
}

void SizeTable::close(RunBuilder& builder) const {
  if (rows_ == 0) builder.warn(line_, "the table of " + name_ + " has no rows, so it was cut off");
}

}  // namespace lockstep::readers

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::readers {

/// Goes through the records of RFC 4180 that hold anything. Cells lose the blanks around them.
class Records {
 public:
  Records(std::string_view text, char separator, std::size_t first_line)
      : rest_(text), separator_(separator), next_line_(first_line) {}

  bool next();

  const std::vector<std::string>& cells() const { return cells_; }
  std::size_t line() const { return line_; }
  bool has_open_quote() const { return open_quote_; }

 private:
  std::string_view rest_;
  char separator_;
  std::size_t next_line_;
  std::size_t line_ = 0;
  std::vector<std::string> cells_;
  bool open_quote_ = false;
};

/// With either decimal mark.
bool is_numeric(std::string_view cell);

/// Whether it is what people write where there is no number.
bool is_missing(const std::string& cell);

/// Which of . and , a number shows to be the decimal mark; 0 if it does not, as with 12 or 1,234.
char decimal_mark_in(std::string_view cell);

/// Nothing unless it is a number with that mark, and any other only between groups of digits.
std::optional<double> to_decimal(std::string_view cell, char mark);

}  // namespace lockstep::readers

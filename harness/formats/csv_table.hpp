#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/run_builder.hpp"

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

/// Either decimal mark will do.
bool is_numeric(std::string_view cell);

/// Says whether it is what people write where there is no number.
bool is_missing(const std::string& cell);

/// Which of . and , a number shows to be the decimal mark; 0 if it does not, as with 12 or 1,234.
char decimal_mark_in(std::string_view cell);

/// It gives nothing unless it is a number with that mark, and any other only between groups of
/// digits.
std::optional<double> to_decimal(std::string_view cell, char mark);

/// This holds the rows under a header, and their numbers.
class CsvTable {
 public:
  /// `header` stands at the header. With `among_text`, lines of one cell are passed over.
  CsvTable(const Records& header, char separator, RunBuilder& builder, bool among_text);

  /// Gives a tool's tables, each from a header with all these slugs up to the next header. `mark`
  /// is some text of such a header.
  static std::vector<CsvTable> all_in(std::string_view text, std::string_view mark,
                                      const std::vector<std::string>& slugs, RunBuilder& builder);

  const std::vector<std::string>& headings() const { return headings_; }

  /// "Time (ms)" is "time-ms".
  const std::vector<std::string>& slugs() const { return slugs_; }
  std::optional<std::size_t> find(std::string_view slug) const;

  /// Learns the decimal mark from these columns, and then goes back before the first row.
  void expect_numbers_in(const std::vector<std::size_t>& columns);

  /// Passes over comments and repeated headers.
  bool next();
  void rewind() { row_ = header_; }

  std::size_t line() const { return row_.line(); }
  char decimal_mark() const { return mark_; }

  /// The result is empty if there is no such column.
  const std::string& cell(std::optional<std::size_t> column) const;
  const std::string& under(std::string_view slug) const { return cell(find(slug)); }

  /// It gives nothing if the cell says that there is none. Throws for any other text.
  std::optional<double> number(std::optional<std::size_t> column) const;

  double required_number(std::size_t column) const;

  /// It is as `find_time` gives it. Throws if the cell has a date in some other form.
  std::string time(std::optional<std::size_t> column) const;

  /// Adds the row's figure in that column, or that it has none.
  void add(const Entry& entry, std::size_t column, const Unit& unit, double spread = 0) const;

 private:
  Records header_;
  Records row_;
  char separator_;
  RunBuilder* builder_;
  bool among_text_;
  std::vector<std::string> headings_;
  std::vector<std::string> slugs_;
  std::size_t last_number_ = 0;
  char mark_ = 0;
};

}  // namespace lockstep::readers

#pragma once

#include <string>
#include <vector>

#include "formats/lines.hpp"

namespace lockstep::readers {

/// This reads the rows of a table by message size, as OSU, IMB and nccl-tests print them, with
/// other programs' output in between.
class SizeTable {
 public:
  /// As in its cases' entries, whose names also have the size.
  struct Title {
    std::string name;
    std::string setting;
    std::string options;
  };

  /// Without `has_sizes`, it has one row.
  SizeTable(Title title, std::vector<std::string> headings, bool has_sizes, std::size_t line);

  /// Says whether the line is meant as its next row, even if it is damaged.
  bool takes(const Lines& line, const RunBuilder& builder);

  /// Throws unless the row has all its columns, and all the digits of the last.
  void require_whole(const Lines& line, const RunBuilder& builder);

  /// Adds the row's figure in `column`, and the other `shown` columns as its attributes. `variant`
  /// tells several cases of one row apart.
  void add(const Lines& line, std::size_t column, const Unit& unit,
           const std::vector<std::size_t>& shown, RunBuilder& builder,
           std::string_view variant = {});

  Entry entry(const Lines& line, std::string_view variant = {});

  void close(RunBuilder& builder) const;

  bool has_rows() const { return rows_ > 0; }
  std::int64_t size() const { return size_; }
  const std::vector<std::string>& headings() const { return headings_; }

 private:
  void refuse_hidden_row(const Lines& line, const RunBuilder& builder) const;

  Title title_;
  std::vector<std::string> headings_;
  bool has_sizes_;
  std::size_t line_;
  std::string case_name_;
  std::int64_t size_ = -1;
  std::int64_t first_size_ = 0;  ///< It is above 0.
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::string_view last_cell_;
  bool interrupted_ = false;
  bool saw_other_numbers_ = false;
};

}  // namespace lockstep::readers

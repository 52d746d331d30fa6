#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/csv_table.hpp"
#include "model/unit.hpp"

namespace lockstep::readers {

/// This holds what a column's heading says by itself.
struct Heading {
  enum class Role {
    bookkeeping,  ///< It tells repeats apart, or describes them: run, date, stddev.
    parameter,    ///< It was chosen: threads, size.
    figure,       ///< It is a time or a rate, or a value whose unit is given elsewhere.
    measurement,  ///< It is something else that came out: a count, a share, a miss rate.
    unknown
  };

  Heading(const std::string& text, const FigureHints& hints);

  std::string slug;
  Role role = Role::unknown;
  std::optional<Unit> unit;  ///< It is set only if it is plain which way is better.
  bool is_extreme = false;   ///< It is the least or the most of some figure.
};

/// Which columns of some table are its figures, and which name its cases.
struct Columns {
  struct Measure {
    std::size_t column;
    std::optional<Unit> unit;  ///< It holds nothing if each row gives its unit.
  };

  /// Throws, and names the flag that settles it, where that is not plain.
  Columns(CsvTable& table, const FigureHints& hints, const RunBuilder& builder);

  std::vector<Measure> measures;
  std::vector<std::size_t> keys;
  std::optional<std::size_t> unit_column;
};

}  // namespace lockstep::readers

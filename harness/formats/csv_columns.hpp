#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/csv_table.hpp"
#include "model/unit.hpp"

namespace lockstep::readers {

/// What a column's heading says by itself.
struct Heading {
  enum class Role {
    bookkeeping,  ///< It tells repeats apart, or describes them: run, date, stddev.
    parameter,    ///< It was chosen: threads, size.
    figure,       ///< A time or a rate, or a value whose unit is given elsewhere.
    measurement,  ///< Something else that came out: a count, a share, a miss rate.
    unknown
  };

  Heading(const std::string& text, const FigureHints& hints);

  std::string slug;
  Role role = Role::unknown;
  std::optional<Unit> unit;  ///< Only if it is plain which way is better.
  bool is_extreme = false;   ///< The least or the most of some figure.
};

/// Which columns of some table are its figures, and which name its cases.
struct Columns {
  struct Measure {
    std::size_t column;
    std::optional<Unit> unit;  ///< Nothing if each row gives its unit.
  };

  /// Throws, and names the flag that settles it, where that is not plain.
  Columns(CsvTable& table, const FigureHints& hints, const RunBuilder& builder);

  std::vector<Measure> measures;
  std::vector<std::size_t> keys;
  std::optional<std::size_t> unit_column;
};

}  // namespace lockstep::readers

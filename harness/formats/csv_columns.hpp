#pragma once

#include <optional>
#include <vector>

#include "formats/csv_table.hpp"

namespace lockstep::readers {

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

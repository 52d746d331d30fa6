#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lockstep::readers {

/// What the headings of a table say about its columns.
struct Columns {
  struct Measure {
    std::size_t column;
    std::string metric;
    std::optional<Unit> unit;  ///< Nothing if each row gives its unit.
  };

  Columns(const std::vector<std::string>& headings, const FigureHints& hints);

  std::optional<std::size_t> find(const std::string& slug) const;

  std::vector<std::string> slugs;  ///< "Time (ms)" is "time-ms".
  std::vector<Measure> measures;   ///< None if this is no header that can be read.
  std::vector<std::size_t> keys;   ///< Those that tell the cases apart.
  std::optional<std::size_t> unit_column;
};

}  // namespace lockstep::readers

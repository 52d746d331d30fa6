#pragma once

#include <optional>
#include <string>

#include "formats/hints.hpp"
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

}  // namespace lockstep::readers

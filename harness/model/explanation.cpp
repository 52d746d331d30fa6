#include "model/explanation.hpp"

#include <format>

#include "model/quantities.hpp"

namespace lockstep {

std::string describe_count(const CountRow& row, const std::string& per) {
  return std::format("{} went from {} to {} a {}", row.name, format_count(row.before, row.unit),
                     format_count(row.after, row.unit), per);
}

}  // namespace lockstep

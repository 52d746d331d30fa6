#include "model/matrix.hpp"

#include <algorithm>
#include <array>

namespace lockstep {

std::optional<Verdict> overall_verdict(const Matrix& matrix) {
  std::optional<Verdict> worst;
  for (const Cell& cell : matrix.cells) {
    if (cell.status == Cell::Status::failed) return Verdict::failed;
    if (cell.status < Cell::Status::measured) continue;
    worst = std::min(worst.value_or(Verdict::skipped),
                     cell.comparison ? overall_verdict(*cell.comparison) : Verdict::skipped);
  }
  return worst;
}

std::string_view to_string(Cell::Status status) {
  constexpr std::array names = {"planned", "built", "measured", "skipped", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace lockstep

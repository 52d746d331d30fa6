#include "results/answer.hpp"

namespace lockstep {

bool is_likely_slower(const Answer& answer) {
  if (const auto* matrix = std::get_if<Matrix>(&answer.body)) return is_likely_slower(*matrix);
  const auto* comparison = std::get_if<Comparison>(&answer.body);
  return comparison != nullptr && is_likely_slower(*comparison);
}

}  // namespace lockstep

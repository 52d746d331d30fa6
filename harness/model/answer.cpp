#include "model/answer.hpp"

#include <ctime>

#include "model/dates.hpp"

namespace lockstep {

bool passes(const Answer& answer) {
  const auto* comparison = std::get_if<Comparison>(&answer.body);
  const auto* matrix = std::get_if<Matrix>(&answer.body);
  if (comparison != nullptr && has_row(*comparison, fails_undecided)) return false;
  if (matrix != nullptr && has_row(*matrix, fails_undecided)) return false;
  const ExitCode code = comparison != nullptr ? exit_code(*comparison)
                                              : exit_code(answer.verdict.value_or(Verdict::same));
  return code == ExitCode::pass || code == ExitCode::undecided;
}

}  // namespace lockstep

#include "cli/command.hpp"

#include <utility>

#include "model/dates.hpp"
#include "stats/compare.hpp"

namespace lockstep::commands {

CommandResult judged(Comparison comparison, const Rules& rules) {
  apply_rules(comparison, rules, time_stamp().substr(0, 10));
  const ExitCode code = exit_code(comparison);
  return {{std::move(comparison)}, code};
}

CommandResult judged(Matrix matrix, const Rules& rules) {
  for (Cell& cell : matrix.cells) {
    if (cell.comparison) apply_rules(*cell.comparison, rules, time_stamp().substr(0, 10));
  }
  const ExitCode code = exit_code(overall_verdict(matrix).value_or(Verdict::same));
  return {{std::move(matrix)}, code};
}

void Subcommand::add_undecided_flag(CLI::App& app) {
  app.add_option("--undecided-exit-code", undecided_exit_code,
                 "Exit with this if undecided, unless likely slower or not verified [3]")
      ->type_name("CODE")
      ->check(CLI::Range(0, 255).description(""));
}

void Subcommand::add_git_bisect_flag(CLI::App& app) {
  app.add_flag("--git-bisect", git_bisect,
               "Build the new worker, and exit as git bisect run expects");
}

}  // namespace lockstep::commands

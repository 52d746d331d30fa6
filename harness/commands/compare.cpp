#include "commands/comparing.hpp"

#include "base/secrets.hpp"
#include "commands/commands.hpp"
#include "commands/matrix_run.hpp"
#include "commands/recording.hpp"
#include "commands/resources_only.hpp"
#include "judge/waivers.hpp"
#include "report/comparison.hpp"
#include "report/conclusion.hpp"
#include "results/readers/read.hpp"
#include "results/result_json.hpp"
#include "sides/distinct_sides.hpp"
#include "sides/prebuild.hpp"

namespace lockstep::cli {
namespace {

/// A matrix of two cells, reported as the comparison that it is.
CommandResult compare_kokkos(const Context& context) {
  const auto& [options, settings, terminal] = context;
  std::vector<Setup> cells = {setup_from(options, options.a), setup_from(options, options.b)};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i].kokkos = options.workers.at(i);
    cells[i].name = "Kokkos " + hide_secrets(cells[i].kokkos);
  }
  const Matrix matrix =
      run_matrix(cells, options.build_only ? MatrixStage::build : MatrixStage::measure, settings);
  for (const Cell& cell : matrix.cells) {
    if (cell.reason.empty()) continue;
    throw Error(cell.status == Cell::Status::skipped ? ExitCode::absent : ExitCode::failed,
                "with " + cell.setup.name + ": " + cell.reason);
  }
  if (options.build_only) return answer_with(matrix, context);
  Comparison comparison = matrix.cells.back().comparison.value();
  comparison.notes.insert(comparison.notes.end(), matrix.notes.begin(), matrix.notes.end());
  return answer_with(comparison, context);
}

}  // namespace

CommandResult answer_with(Comparison comparison, const Context& context) {
  apply_rules(comparison, context.settings.rules, time_stamp().substr(0, 10));
  CommandResult answer{exit_code(overall_verdict(comparison)), render(comparison, context.terminal),
                       comparison_to_json(comparison), headline_of(comparison)};
  answer.likely_slower = is_likely_slower(comparison);
  return answer;
}

CommandResult compare_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  if (options.of_kokkos) return compare_kokkos(context);
  if (!options.of_commands && !options.resources_only && fs::is_regular_file(options.workers[0]) &&
      readers::holds_results(options.workers[0])) {
    throw Error(ExitCode::usage, options.workers[0] + " is not an executable file",
                "To compare results, use lockstep diff. A worker is linked to Lockstep::main.");
  }
  const Side old_side = side_from(options, "the old side", options.workers.at(0), options.a);
  if (options.git_bisect && !options.of_commands) bring_up_to_date(options.workers.at(1), settings);
  const Side new_side = side_from(options, "the new side", options.workers.at(1), options.b);
  if (options.resources_only) {
    return answer_with(compare_resources(old_side, new_side, settings), context);
  }
  const ProbedSide old_probed = probe(old_side, settings);
  const ProbedSide new_probed = probe(new_side, settings);
  require_distinct_workers(old_probed, new_probed, settings);
  return answer_with(compare(old_probed, new_probed, settings).comparison, context);
}

}  // namespace lockstep::cli

#include "commands/matrix_run.hpp"

#include "commands/commands.hpp"
#include "commands/recording.hpp"
#include "judge/waivers.hpp"
#include "measure/selection.hpp"
#include "report/matrix.hpp"
#include "results/plan_toml.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {

CommandResult answer_with(Matrix matrix, const Context& context) {
  for (Cell& cell : matrix.cells) {
    if (cell.comparison)
      apply_rules(*cell.comparison, context.settings.rules, time_stamp().substr(0, 10));
  }
  CommandResult answer{exit_code(overall_verdict(matrix).value_or(Verdict::same)),
                       render(matrix, context.terminal), matrix_to_json(matrix),
                       headline_of(matrix)};
  answer.likely_slower = is_likely_slower(matrix);
  return answer;
}

CommandResult matrix_command(const Context& context) {
  const Options& options = context.options;
  Setup flags = setup_from(options);  // Its paths start here, and a plan's at the plan.
  std::string& path = flags.project.empty() ? flags.worker : flags.project;
  if (!path.empty()) path = resolve_path(path, ".");
  const Plan plan = read_plan(options.workers.front(), flags);
  Settings settings = context.settings;
  if (options.filter.empty()) settings.filter = plan.filter;
  name_filter(settings);
  if (!settings.threshold) settings.threshold = plan.threshold;
  settings.large = settings.large || plan.large;
  if (options.budget.empty()) {  // Each cell gets what one comparison would.
    const auto comparisons = static_cast<double>(std::max<std::size_t>(plan.cells.size(), 2) - 1);
    settings.budget = plan.budget ? Seconds(*plan.budget) : settings.budget * comparisons;
    settings.budget_may_grow = !plan.budget;
  }

  MatrixStage stage = options.build_only ? MatrixStage::build : MatrixStage::measure;
  if (options.dry_run) stage = MatrixStage::list;
  return answer_with(run_matrix(plan.cells, stage, settings), context);
}

}  // namespace lockstep::cli

#include <algorithm>
#include <memory>
#include <string>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "store/plan_toml.hpp"
#include "study/matrix.hpp"

namespace lockstep::commands {
namespace {

class MatrixCommand : public Subcommand {
 public:
  explicit MatrixCommand(CLI::App& app) {
    app.add_option("PLAN", plan_, "A TOML file that names the axes")->required();
    app.add_flag("--dry-run", dry_run_, "List the cells, and do no more");
    sides_.add_to(app);
    sides_.add_cluster_to(app);
    add_project_flags(app, project_);
    experiment_.add_timing_to(app, sides_.launch);
    app.get_option("--budget")->description("Stop measuring after this long [60s for each cell]");
    experiment_.add_pairing_to(app);
    experiment_.add_time_all_to(app);
    experiment_.add_network_to(app);
    experiment_.add_limits_to(app);
    experiment_.add_memory_to(app);
    experiment_.add_explaining_to(app);
    add_undecided_flag(app);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    Experiment experiment = experiment_.load(project_.worker);
    Setup flags = sides_.setup(project_);  // Its paths start here, and a plan's at the plan.
    std::string& path = flags.project.empty() ? flags.worker : flags.project;
    if (!path.empty()) path = resolve_path(path, ".");
    const Plan plan = read_plan(plan_, flags);
    fill_in_from(plan, experiment);

    MatrixStage stage = sides_.build_only ? MatrixStage::build : MatrixStage::measure;
    if (dry_run_) stage = MatrixStage::list;
    return judged(run_matrix({plan.cells, stage, experiment_.use_for(experiment), sides_.options(),
                              experiment}),
                  experiment.rules);
  }

 private:
  /// Fills in what no flag has said.
  static void fill_in_from(const Plan& plan, Experiment& experiment) {
    auto& [selection, method, rules] = experiment;
    if (selection.filter.empty()) selection.filter = plan.filter;
    selection.matcher();  // A mistake in it should not wait for a build.
    selection.large = selection.large || plan.large;
    if (!rules.threshold) rules.threshold = plan.threshold;
    if (!method.budget_may_grow) return;
    // Each cell gets what one comparison would.
    const auto comparisons = static_cast<double>(std::max<std::size_t>(plan.cells.size(), 2) - 1);
    method.budget = plan.budget ? Seconds(*plan.budget) : method.budget * comparisons;
    method.budget_may_grow = !plan.budget;
  }

  std::string plan_;
  bool dry_run_ = false;
  SideFlags sides_;
  Setup project_;
  ExperimentFlags experiment_;
};

}  // namespace

std::unique_ptr<Subcommand> matrix_command(CLI::App& app) {
  return std::make_unique<MatrixCommand>(app);
}

}  // namespace lockstep::commands

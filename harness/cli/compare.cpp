#include <memory>
#include <string>
#include <vector>

#include "base/secrets.hpp"
#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "explain/explain.hpp"
#include "formats/read.hpp"
#include "side/selection.hpp"
#include "side/separation.hpp"
#include "study/compare_sides.hpp"
#include "study/matrix.hpp"

namespace lockstep::commands {
namespace {

class CompareCommand : public Subcommand {
 public:
  /// `explains_all` makes it lockstep explain.
  CompareCommand(CLI::App& app, bool explains_all) : explains_all_(explains_all) {
    app.add_option("WORKER", operands_, "A Google Benchmark program")->required()->expected(2);
    sides_.add_to(app);
    sides_.add_pair_to(app);
    experiment_.add_timing_to(app, sides_.launch);
    experiment_.add_pairing_to(app);
    experiment_.add_network_to(app);
    experiment_.add_limits_to(app);
    experiment_.add_memory_to(app);
    if (!explains_all) {
      experiment_.add_time_all_to(app);
      experiment_.add_explaining_to(app);
    }
    add_undecided_flag(app);
    add_git_bisect_flag(app);

    app.add_flag("--kokkos", of_kokkos_,
                 "Compare two Kokkos: installs, sources, archives, releases or REPO@REF");
    add_project_flags(app, project_);
    sides_.add_cluster_to(app);
    for (const char* flag : {"--preset", "--compiler", "--cmake", "--modules", "--project",
                             "--worker", "--build-only"}) {
      app.get_option(flag)->needs("--kokkos");
    }
    for (const char* flag : {"--worker", "--command"}) app.get_option(flag)->needs("--project");
    app.add_flag("--commands", of_commands_, "Compare two lines of shell, and no workers")
        ->excludes("--kokkos", "--resources-only", "--max-memory-gain", "--args");
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    Experiment experiment = experiment_.load(of_kokkos_ ? project_.worker : operands_[1]);
    experiment.method.explains_all = explains_all_;
    if (git_bisect) experiment.method.time_to_explain = {};
    if (of_kokkos_) return compare_kokkos(experiment);
    const bool is_timed = !experiment_.resources_only;
    if (!of_commands_ && is_timed && fs::is_regular_file(operands_[0]) &&
        readers::holds_results(operands_[0])) {
      throw Error(
          ExitCode::usage, operands_[0] + " is not an executable file",
          "To compare results, use lockstep diff.  A worker is a Google Benchmark program.");
    }
    const SideUse use = experiment_.use_for(experiment);
    const SideSpec old_spec{
        sides_.side("the old side", operands_[0], of_commands_, sides_.old_only), use};
    const SideSpec new_spec{
        sides_.side("the new side", operands_[1], of_commands_, sides_.new_only), use,
        AtPath{git_bisect}};
    if (is_timed && !git_bisect) {  // A mistake in the second should not wait for the first to run.
      require_runnable(old_spec.launch);
      require_runnable(new_spec.launch);
    }
    const Side old_side = resolve(old_spec);
    const Side new_side = resolve(new_spec);
    require_separate(old_side, new_side, experiment.selection);
    return judged(compare_sides(old_side, new_side, experiment), experiment.rules);
  }

 private:
  /// Gives a matrix of two cells, reported as the comparison that it is.
  CommandResult compare_kokkos(const Experiment& experiment) const {
    std::vector<Setup> cells = {sides_.setup(project_, sides_.old_only),
                                sides_.setup(project_, sides_.new_only)};
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i].kokkos = operands_[i];
      cells[i].name = "Kokkos " + hide_secrets(cells[i].kokkos);
    }
    const Matrix matrix =
        run_matrix({cells, sides_.build_only ? MatrixStage::build : MatrixStage::measure,
                    experiment_.use_for(experiment), sides_.options(), experiment});
    for (const Cell& cell : matrix.cells) {
      if (cell.reason.empty()) continue;
      throw Error(cell.status == Cell::Status::skipped ? ExitCode::absent : ExitCode::failed,
                  "with " + cell.setup.name + ": " + cell.reason);
    }
    if (sides_.build_only) return judged(matrix, experiment.rules);
    Comparison comparison = matrix.cells.back().comparison.value();
    add_notes(comparison.notes, matrix.notes);
    return judged(comparison, experiment.rules);
  }

  bool explains_all_;
  std::vector<std::string> operands_;
  SideFlags sides_;
  ExperimentFlags experiment_;
  Setup project_;
  bool of_kokkos_ = false;
  bool of_commands_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> compare_command(CLI::App& app) {
  return std::make_unique<CompareCommand>(app, false);
}

std::unique_ptr<Subcommand> explain_command(CLI::App& app) {
  return std::make_unique<CompareCommand>(app, true);
}

}  // namespace lockstep::commands

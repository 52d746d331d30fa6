#include <memory>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "report/report.hpp"
#include "side/gpu_kernels.hpp"
#include "study/record_sources.hpp"

namespace lockstep::commands {
namespace {

class RecordCommand : public Subcommand {
 public:
  explicit RecordCommand(CLI::App& app) {
    side_.add_worker_to(app, true);
    side_.add_to(app);
    experiment_.add_timing_to(app, side_.launch);
    experiment_.add_pairing_to(app);
    experiment_.add_network_to(app);
    baselines_.add_to(app);
    app.add_option("--reason", request_.reason,
                   "Why this result is accepted; kept in the baseline");
    app.add_flag("--if-missing", request_.if_missing, "Do nothing if this machine has a baseline");
    app.add_flag("--drop-others", request_.drop_others,
                 "Drop the baseline's cases that are not selected");
    app.add_flag("--add", request_.add,
                 "Add a run of the baseline's worker, to learn the machine's drift")
        ->excludes("--reason", "--drop-others", "--if-missing", "--resources-only");
    outputs.add_json_to(app);
  }

  CommandResult run() override {
    const Experiment experiment = experiment_.load(side_.worker);
    const BaselineFolder baselines(baselines_.folder, baselines_.label);
    if (experiment_.resources_only) {
      const LaunchSpec side = side_.only_side();
      const Run kernels = kernels_of(side);
      const Recording made = record(recordable_kernels(kernels, side, baselines_.hints, baselines),
                                    request_, baselines);
      return {{kernels.resources}, ExitCode::pass, made.summary + "\n", false};
    }
    if (side_.names_results()) {
      const Run results = results_in(side_.worker, side_.launch.figure_hints, experiment.selection);
      const Recording made =
          record(recordable_files(results, request_, experiment.selection), request_, baselines);
      return {{made.run.value_or(Run())},
              ExitCode::pass,
              made.summary + "\n" + note_lines(results.notes),
              false};
    }
    const Side side = probe(side_.only_side());
    const auto [measured, summary] =
        record(recordable_side(side, baselines_.hints, request_, baselines, experiment), request_,
               baselines);
    if (!measured) return {{Run()}, ExitCode::pass, summary + "\n", false};
    return {{*measured}, exit_code(*measured), "\n" + summary + "\n"};
  }

 private:
  SideFlags side_;
  ExperimentFlags experiment_;
  BaselineFlags baselines_;
  RecordRequest request_;
};

}  // namespace

std::unique_ptr<Subcommand> record_command(CLI::App& app) {
  return std::make_unique<RecordCommand>(app);
}

}  // namespace lockstep::commands

#include <memory>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "report/report.hpp"
#include "side/selection.hpp"
#include "study/record.hpp"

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
    const SideSpec spec = side_.only_spec(experiment_.use_for(experiment));
    const Side side = resolve(spec);
    request_.flags = baselines_.hints;
    const auto [measured, summary] = record(side, request_, baselines, experiment);
    if (spec.use.resources_only) return {{side.resources}, ExitCode::pass, summary + "\n", false};
    if (side.figures)
      return {{measured.value_or(Run())},
              ExitCode::pass,
              summary + "\n" + note_lines(side.figures->notes),
              false};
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

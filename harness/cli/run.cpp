#include <memory>
#include <string>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/flag_types.hpp"
#include "cli/side_flags.hpp"
#include "measure/alone.hpp"
#include "study/history/writer.hpp"

namespace lockstep::commands {
namespace {

class RunCommand : public Subcommand {
 public:
  explicit RunCommand(CLI::App& app) : app_(app) {
    side_.add_worker_to(app, false);
    side_.add_to(app);
    experiment_.add_timing_to(app, side_.launch);
    experiment_.add_network_to(app);
    add_history_flag(app, history_);
    app.add_option("--label", label_, "Tells apart histories of one machine")
        ->type_name("NAME")
        ->needs("--history");
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    const Experiment experiment = experiment_.load(side_.worker);
    const LaunchSpec side = side_.only_side();
    require_runnable(side);
    const HistoryWriter history(history_, label_, side, {}, measuring_arguments(app_));
    const Run measured = run_alone(resolve({side, experiment_.use_for(experiment)}), experiment);
    history.add(measured);
    return {{measured}, exit_code(measured)};
  }

 private:
  const CLI::App& app_;
  SideFlags side_;
  ExperimentFlags experiment_;
  std::string history_;
  std::string label_;
};

}  // namespace

std::unique_ptr<Subcommand> run_command(CLI::App& app) {
  return std::make_unique<RunCommand>(app);
}

}  // namespace lockstep::commands

#include <memory>
#include <string>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "study/doctor.hpp"

namespace lockstep::commands {
namespace {

class DoctorCommand : public Subcommand {
 public:
  explicit DoctorCommand(CLI::App& app) {
    side_.add_worker_to(app, false);
    side_.add_to(app);
    experiment_.add_timing_to(app, side_.launch);
    experiment_.add_threshold_to(app);
    outputs.add_json_to(app);
  }

  CommandResult run() override {
    Experiment experiment = experiment_.load(side_.worker);
    if (side_.worker.empty() && side_.command.empty()) {
      side_.worker = fs::read_symlink("/proc/self/exe").parent_path() / "lockstep-kernels";
      if (!fs::exists(side_.worker)) {
        throw Error(ExitCode::usage, "this Lockstep was built without its kernels",
                    "Name a worker of your own.");
      }
      std::string& filter = experiment.selection.filter;
      if (filter.empty()) filter = "^tersoff/atoms:4096/bounds:default$";
    }
    const Checkup checkup =
        diagnose(resolve(side_.only_spec(experiment_.use_for(experiment))), experiment);
    return {{checkup}, checkup.cases.front().problem.empty() ? ExitCode::pass : ExitCode::failed};
  }

 private:
  SideFlags side_;
  ExperimentFlags experiment_;
};

}  // namespace

std::unique_ptr<Subcommand> doctor_command(CLI::App& app) {
  return std::make_unique<DoctorCommand>(app);
}

}  // namespace lockstep::commands

#include "commands/checkup.hpp"

#include "commands/commands.hpp"
#include "report/checkup.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {

CommandResult doctor_command(const Context& context) {
  Options options = context.options;
  Settings settings = context.settings;
  if (options.workers.empty() && options.setup.command.empty()) {
    const fs::path kernels = fs::read_symlink("/proc/self/exe").parent_path() / "lockstep-kernels";
    if (!fs::exists(kernels)) {
      throw Error(ExitCode::usage, "this Lockstep was built without its kernels",
                  "Name a worker of your own.");
    }
    options.workers = {kernels};
    if (settings.filter.empty()) settings.filter = "^tersoff/atoms:4096/bounds:default$";
  }
  const Checkup checkup =
      diagnose(probe(only_side(options, noun_for(options)), settings), settings);
  const bool has_figures = checkup.cases.front().trouble.empty();
  return {has_figures ? ExitCode::pass : ExitCode::failed, render(checkup, context.terminal),
          checkup_to_json(checkup)};
}

}  // namespace lockstep::cli

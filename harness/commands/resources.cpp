#include "report/resources.hpp"

#include "commands/commands.hpp"
#include "commands/resources_only.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {

CommandResult resources_command(const Context& context) {
  const Side side = {"the worker", context.options.workers.front(), {}, {}, {}};
  const Resources resources = selected_resources_of(side, context.settings);
  return {ExitCode::pass, render(resources, context.terminal), resources_to_json(resources)};
}

}  // namespace lockstep::cli

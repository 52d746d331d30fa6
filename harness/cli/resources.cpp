#include "report/resources.hpp"

#include "cli/commands.hpp"
#include "formats/result_json.hpp"
#include "workflows/resources_only.hpp"

namespace lockstep::cli {

Answer resources_command(const Context& context) {
  const Side side = {"the worker", context.options.workers.front(), {}, {}, {}};
  const Resources resources = selected_resources_of(side, context.settings);
  return {ExitCode::pass, render(resources, context.terminal), resources_to_json(resources)};
}

}  // namespace lockstep::cli

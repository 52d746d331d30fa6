#include "cli/commands.hpp"
#include "formats/result_json.hpp"
#include "measure/selection.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

Answer list_command(const Context& context) {
  const Side side = side_from(context.options, "the worker", context.options.workers.front());
  const std::vector<std::string> names =
      select_cases({introduce(side, context.settings)}, context.settings);
  return {ExitCode::pass, join(names, "\n") + "\n", case_list_to_json(names)};
}

}  // namespace lockstep::cli

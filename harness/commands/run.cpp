#include "commands/running.hpp"

#include "commands/commands.hpp"
#include "commands/keeping.hpp"
#include "report/result.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {

CommandResult run_command(const Context& context) {
  const Side side = only_side(context.options, noun_for(context.options));
  HistoryWriter history_writer(context.options, &side);
  const Result result = run_alone(probe(side, context.settings), context.settings);
  history_writer.keep(result);
  return {exit_code(result), render(result, context.terminal), result_to_json(result)};
}

}  // namespace lockstep::cli

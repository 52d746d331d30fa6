#include "workflows/run.hpp"

#include "cli/commands.hpp"
#include "cli/keeping.hpp"
#include "formats/result_json.hpp"
#include "report/result.hpp"

namespace lockstep::cli {

Answer run_command(const Context& context) {
  const Side side = only_side(context.options, noun_for(context.options));
  Keeper keeper(context.options, &side);
  const Result result = run_alone(probe(side, context.settings), context.settings);
  keeper.keep(result);
  return {exit_code(result), render(result, context.terminal), result_to_json(result)};
}

}  // namespace lockstep::cli

#include "workflows/record.hpp"

#include "cli/commands.hpp"
#include "formats/result_json.hpp"
#include "report/result.hpp"
#include "workflows/run.hpp"

namespace lockstep::cli {

Answer record_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  const RecordRequest request{side_from(options, "the worker", options.workers.front()),
                              options.hints, options.reason, options.add, options.if_missing};
  const auto [result, summary] = record(request, {options.baselines, options.label}, settings);
  if (!result) return {ExitCode::pass, summary + "\n", result_to_json({})};
  return {exit_code(*result), render(*result, terminal) + "\n" + summary + "\n",
          result_to_json(*result)};
}

}  // namespace lockstep::cli

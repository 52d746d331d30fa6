#include "commands/recording.hpp"

#include "commands/commands.hpp"
#include "commands/file_baselines.hpp"
#include "commands/resources_only.hpp"
#include "commands/running.hpp"
#include "report/result.hpp"
#include "report/table.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {

CommandResult record_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  RecordRequest request{{},          options.hints,      options.reason,
                        options.add, options.if_missing, options.drop_others};
  const BaselineFolder baselines(options.baselines, options.label);
  if (names_results(options)) {
    const Reported reported = results_in(options.workers.front(), settings);
    const auto [result, summary] = record_files(reported, request, baselines, settings);
    return {ExitCode::pass, summary + "\n" + note_lines(reported.notes),
            result_to_json(result.value_or(Result()))};
  }
  request.side = only_side(options, noun_for(options));
  if (options.resources_only) {
    const Resources resources = resources_of(request.side);
    return {ExitCode::pass, record_resources(request, resources, baselines) + "\n",
            resources_to_json(resources)};
  }

  const auto [result, summary] = record(request, baselines, settings);
  if (!result) return {ExitCode::pass, summary + "\n", result_to_json({})};
  return {exit_code(*result), render(*result, terminal) + "\n" + summary + "\n",
          result_to_json(*result)};
}

}  // namespace lockstep::cli

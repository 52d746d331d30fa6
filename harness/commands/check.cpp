#include "commands/checking.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "commands/file_baselines.hpp"
#include "commands/keeping.hpp"
#include "commands/resources_only.hpp"
#include "results/result_json.hpp"
#include "sides/layouts.hpp"
#include "sides/prebuild.hpp"

namespace lockstep::cli {
namespace {

/// A slowdown or a removed case, as against a crash or a wrong answer.
bool can_be_accepted(const CaseVerdict& row) {
  if (row.basis == Basis::compiled) return row.gates && row.verdict <= Verdict::slower;
  const bool removed =
      (row.new_side.status == Status::absent || row.new_side.status == Status::skipped) &&
      row.old_side.status != Status::failed;
  return row.gates && (row.verdict == Verdict::slower || removed);
}

CommandResult with_way_to_accept(const Comparison& comparison, const Context& context) {
  CommandResult answer = answer_with(comparison, context);
  if (answer.code == ExitCode::slower ||
      (answer.code == ExitCode::failed && std::ranges::any_of(comparison.cases, can_be_accepted))) {
    answer.text += "If the change is meant, accept it: " + record_command_line(context.options) +
                   " --reason 'WHY'\n";
  }
  return answer;
}

CommandResult check_results(const Context& context) {
  const Options& options = context.options;
  if (!options.against.empty() || options.build_only) {
    throw Error(ExitCode::usage,
                "--against and --build-only build something, which results are not",
                "To compare two files, use lockstep diff.");
  }
  HistoryWriter history_writer(options, nullptr);
  const Comparison comparison = check_files(results_in(options.workers.front(), context.settings),
                                            {options.baselines, options.label},
                                            record_command_line(options), context.settings);
  history_writer.keep(comparison);
  return with_way_to_accept(comparison, context);
}

}  // namespace

CommandResult check_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  if (names_results(options)) return check_results(context);
  if (options.git_bisect && !options.workers.empty())
    bring_up_to_date(options.workers.front(), settings);
  const CheckRequest request{{only_side(options, "the old side", options.a),
                              own_settings(options.a),
                              options.hints,
                              {},
                              options.against},
                             only_side(options, "the new side", options.b),
                             options.gate_system,
                             record_command_line(options)};
  if (options.build_only) {
    if (!options.workers.empty() && !options.resources_only &&
        fs::is_regular_file(request.new_side.worker)) {
      layouts_for(request.new_side, settings);
    }
    const std::string summary =
        build_old_sides(request, {options.baselines, options.label}, settings);
    return {ExitCode::pass, summary, summary_to_json(summary)};
  }
  HistoryWriter history_writer(options, &request.new_side);
  const auto against_commit = options.resources_only ? check_resources_of_commit : check_commit;
  const auto against_baseline = options.resources_only ? check_resources : check_baseline;
  const Comparison comparison =
      options.against.empty()
          ? against_baseline(request, {options.baselines, options.label}, settings)
          : against_commit(request, settings);
  history_writer.keep(comparison);
  return options.against.empty() ? with_way_to_accept(comparison, context)
                                 : answer_with(comparison, context);
}

}  // namespace lockstep::cli

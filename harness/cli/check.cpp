#include "workflows/check.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "formats/result_json.hpp"
#include "workflows/prebuild.hpp"
#include "workflows/resources_only.hpp"

namespace lockstep::cli {
namespace {

/// A slowdown or a removed case, as against a crash or a wrong answer.
bool can_be_accepted(const CaseVerdict& row) {
  if (row.basis == Basis::compiled) return row.gates && row.verdict <= Verdict::slower;
  const bool removed =
      row.new_side.status == Status::absent && row.old_side.status != Status::failed;
  return row.gates && (row.verdict == Verdict::slower || removed);
}

}  // namespace

Answer check_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  const std::string& worker = options.workers.front();
  if (options.git_bisect) bring_up_to_date(worker, settings);
  const CheckRequest request{side_from(options, "the old side", worker, options.a),
                             side_from(options, "the new side", worker, options.b), options.hints,
                             options.gate_system, record_command_line(options)};
  if (options.build_only) {
    const std::string summary =
        build_old_sides(request, {options.baselines, options.label}, options.against, settings);
    return {ExitCode::pass, summary, summary_to_json(summary)};
  }
  if (!options.against.empty()) {
    const auto check = options.resources_only ? check_resources_of_commit : check_commit;
    return answer_with(check(request, options.against, settings), terminal);
  }

  const auto check = options.resources_only ? check_resources : check_baseline;
  const Comparison comparison = check(request, {options.baselines, options.label}, settings);
  Answer answer = answer_with(comparison, terminal);
  if (answer.code == ExitCode::slower || std::ranges::any_of(comparison.cases, can_be_accepted)) {
    answer.text +=
        "If the change is meant, accept it: " + request.record_command + " --reason 'WHY'\n";
  }
  return answer;
}

}  // namespace lockstep::cli

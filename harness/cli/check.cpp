#include "workflows/check.hpp"

#include "cli/commands.hpp"

namespace lockstep::cli {

Answer check_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  const std::string& worker = options.workers.front();
  const CheckRequest request{side_from(options, "the old side", worker, options.a),
                             side_from(options, "the new side", worker, options.b), options.hints,
                             options.gate_system, record_command_line(options)};
  if (!options.against.empty()) {
    return answer_with(check_commit(request, options.against, settings), terminal);
  }

  Answer answer =
      answer_with(check_baseline(request, {options.baselines, options.label}, settings), terminal);
  if (answer.code == ExitCode::slower || answer.code == ExitCode::failed) {
    answer.text +=
        "If the change is meant, accept it: " + request.record_command + " --reason 'WHY'\n";
  }
  return answer;
}

}  // namespace lockstep::cli

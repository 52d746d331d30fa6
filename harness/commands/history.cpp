#include "commands/history_study.hpp"

#include "commands/commands.hpp"
#include "commands/past_runs.hpp"
#include "report/history.hpp"
#include "report/table.hpp"
#include "results/history_folder.hpp"
#include "results/history_json.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {
namespace {

CommandResult add_results(const fs::path& folder, const Context& context) {
  const Options& options = context.options;
  const Reported reported = results_in(options.results_to_add, context.settings);
  PastRun run = begin_run(nullptr, options.hints, options.label, folder);
  add_figures(run, reported);
  if (run.figures.empty())
    throw Error(ExitCode::absent, "no case in " + reported.source + " has a figure");
  if (!options.commit.empty()) {
    run.commit = Repository::here("--commit").require_commit(options.commit);
    run.dirty = false;
  }
  const std::string summary = "Added " + add_to_history(folder, run).string() + "\n";
  return {ExitCode::pass, summary + note_lines(reported.notes), summary_to_json(summary)};
}

}  // namespace

CommandResult history_command(const Context& context) {
  const std::string folder = context.options.history.empty() ? "history" : context.options.history;
  if (!context.options.results_to_add.empty()) return add_results(folder, context);
  const History history = study_history(folder, context.options.label, context.settings);
  return {ExitCode::pass, render(history, context.terminal), history_to_json(history),
          headline_of(history)};
}

}  // namespace lockstep::cli

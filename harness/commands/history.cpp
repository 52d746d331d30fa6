#include <memory>
#include <optional>
#include <string>

#include "commands/command.hpp"
#include "commands/experiment_flags.hpp"
#include "commands/history_study.hpp"
#include "commands/history_writer.hpp"
#include "commands/side_flags.hpp"
#include "report/report.hpp"

namespace lockstep::commands {
namespace {

class HistoryCommand : public Subcommand {
 public:
  explicit HistoryCommand(CLI::App& app) {
    app.add_option("DIR", folder_, "The folder of runs [history]");
    app.add_option("--label", label_, "Only the runs with this label; or the label of one to add")
        ->type_name("NAME");
    app.add_option("--add", to_add_, "Add a file or folder of results as one run")
        ->type_name("RESULTS");
    app.add_option("--commit", commit_, "That those come from [HEAD]")
        ->type_name("REF")
        ->needs("--add");
    experiment_.add_selection_to(app);
    experiment_.add_threshold_to(app);
    add_reading_flags(app, hints_);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    const Experiment experiment = experiment_.load();
    if (folder_.empty()) folder_ = "history";
    if (to_add_.empty())
      return {{study_history(folder_, label_, experiment.selection, experiment.rules)}};

    const Run results = results_in(to_add_, hints_, experiment.selection);
    const std::string commit =
        commit_.empty() ? "" : Repository::here("--commit").require_commit(commit_);
    HistoryWriter history(folder_, label_, {});
    if (!commit.empty()) history.set_commit(commit);
    const std::optional<fs::path> file = history.add(results);
    if (!file) throw Error(ExitCode::absent, "no case in " + results.name + " has a figure");
    return {{Summary{"Added " + file->string() + "\n"}}, ExitCode::pass, note_lines(results.notes)};
  }

 private:
  std::string folder_;
  std::string label_;
  std::string to_add_;
  std::string commit_;
  ExperimentFlags experiment_;
  FigureHints hints_;
};

}  // namespace

std::unique_ptr<Subcommand> history_command(CLI::App& app) {
  return std::make_unique<HistoryCommand>(app);
}

}  // namespace lockstep::commands

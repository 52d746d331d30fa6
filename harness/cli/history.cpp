#include <algorithm>
#include <memory>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "formats/read.hpp"
#include "report/report.hpp"
#include "study/history/archive.hpp"
#include "study/history/gate.hpp"
#include "study/history/study.hpp"

namespace lockstep::commands {
namespace {

class HistoryCommand : public Subcommand {
 public:
  explicit HistoryCommand(CLI::App& app) {
    app.add_option("DIR", folder_, "The folder of runs [history]");
    app.add_option("--label", archive_.label,
                   "Only the runs with this label; or the label of those to add")
        ->type_name("NAME");
    app.add_option("--add", archive_.paths,
                   "First add these result files, and all in these folders")
        ->type_name("PATH");
    app.add_option("--commit", commit_, "That those come from [as each says, or HEAD]")
        ->type_name("REF")
        ->needs("--add");
    app.add_flag("--gate", is_gate_,
                 "Fail if the latest runs show a new slowdown, or a benchmark stops");
    experiment_.add_selection_to(app);
    experiment_.add_threshold_to(app);
    add_reading_flags(app, archive_.hints);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    const Experiment experiment = experiment_.load();
    if (folder_.empty()) folder_ = "history";
    if (archive_.paths.empty()) return report(experiment, {});

    readers::check_hints(archive_.hints);
    archive_.selection = experiment.selection;
    if (!commit_.empty()) archive_.commit = Repository::here("--commit").require_commit(commit_);
    Additions added = add_archive(folder_, archive_);
    std::string summary = "Added " + (added.files.size() == 1
                                          ? added.files.front().string()
                                          : counted(added.files.size(), "run") + " to " + folder_);
    if (added.known > 0) summary += "; it had " + counted(added.known, "run") + " already";
    if (is_one_file(archive_) && added.files.size() + added.known == 1 && !is_gate_) {
      return {{Summary{summary + "\n"}}, ExitCode::pass, note_lines(added.notes)};
    }
    added.notes.insert(added.notes.begin(), summary + ".");
    return report(experiment, added.notes);
  }

 private:
  CommandResult report(const Experiment& experiment, const Notes& notes) const {
    const StoredRuns stored(folder_, archive_.label);
    if (stored.runs.empty()) {
      throw Error(ExitCode::absent,
                  folder_ + " holds no runs" +
                      (archive_.label.empty() ? "" : " labelled " + archive_.label),
                  note_lines(stored.notes) +
                      "Add some with --history on check or run, or with history --add PATH.");
    }
    const auto is_selected = experiment.selection.matcher();
    if (!stored.cases.empty() &&
        std::ranges::none_of(stored.cases | std::views::keys, is_selected)) {
      throw Error(ExitCode::usage,
                  "--filter '" + experiment.selection.filter + "' matches no case of the history");
    }
    const std::vector<RunGroup> groups = group_runs(stored);
    History history = study_history(stored, groups, experiment.selection, experiment.rules);
    add_notes(history.notes, notes);
    if (!is_gate_) return {{std::move(history)}};
    mark_news(history, study_history(stored, before_latest_runs(groups), experiment.selection,
                                     experiment.rules));
    const ExitCode code = exit_code(overall_verdict(history));
    return {{std::move(history)}, code};
  }

  std::string folder_;
  Archive archive_;
  std::string commit_;
  bool is_gate_ = false;
  ExperimentFlags experiment_;
};

}  // namespace

std::unique_ptr<Subcommand> history_command(CLI::App& app) {
  return std::make_unique<HistoryCommand>(app);
}

}  // namespace lockstep::commands

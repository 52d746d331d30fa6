#include "cli/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/flag_types.hpp"
#include "cli/side_flags.hpp"

namespace lockstep {

Comparison diff(const Run& before, const Run& after, const Rules& rules,
                std::optional<double> noise, judge::Drifts drifts) {
  std::set<std::string_view> old_names;
  for (const CaseRun& each : before.cases) old_names.insert(each.name);
  const auto common = std::ranges::count_if(
      after.cases, [&](const CaseRun& each) { return old_names.contains(each.name); });
  if (common > 0) {
    return judge::compare(
        before, after,
        {judge::Pairing::Kind::separate_runs, static_cast<int>(common), std::move(drifts), noise},
        rules);
  }
  const auto sample = [](const Run& side) {
    return fmt::format("\n  {} has {}, such as {}", side.name, counted(side.cases.size(), "case"),
                       side.cases.front().name);
  };
  throw Error(ExitCode::usage, "the sides have no case in common:" + sample(before) + sample(after),
              "Compare results of the same benchmark, run in the same shape.");
}

void add_noise_flag(CLI::App& app, std::optional<double>& noise) {
  commands::add_percentage(
      app, "--noise", noise,
      "How much two runs in files differ by chance, as sd [what they show, or 10%]");
}

namespace commands {
namespace {

class DiffCommand : public Subcommand {
 public:
  explicit DiffCommand(CLI::App& app) {
    app.add_option("RESULTS", paths_, "Old, then new: each a file, or a folder of repeated runs")
        ->required()
        ->expected(2);
    experiment_.add_selection_to(app);
    experiment_.add_threshold_to(app);
    add_undecided_flag(app);
    add_noise_flag(app, noise_);
    add_reading_flags(app, hints_);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    const Experiment experiment = experiment_.load();
    const Run before = results_in(paths_[0], hints_, experiment.selection);
    const Run after = results_in(paths_[1], hints_, experiment.selection);
    return judged(diff(before, after, experiment.rules, noise_), experiment.rules);
  }

 private:
  std::vector<std::string> paths_;
  ExperimentFlags experiment_;
  FigureHints hints_;
  std::optional<double> noise_;
};

}  // namespace

std::unique_ptr<Subcommand> diff_command(CLI::App& app) {
  return std::make_unique<DiffCommand>(app);
}

}  // namespace commands

}  // namespace lockstep

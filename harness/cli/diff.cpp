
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
#include "stats/compare.hpp"
#include "study/compare_sides.hpp"

namespace lockstep::commands {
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
    const auto results_in = [&](const std::string& path) {
      SideSpec spec{{path, path, {}, {}, {}}, {}, FromResults()};
      spec.launch.options.figure_hints = hints_;
      return resolve(spec);
    };
    const Side before = results_in(paths_[0]);
    return judged(compare_sides(before, results_in(paths_[1]), experiment, {.noise = noise_}),
                  experiment.rules);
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

}  // namespace lockstep::commands

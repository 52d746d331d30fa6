#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/side_flags.hpp"
#include "measure/budget.hpp"
#include "measure/measure.hpp"
#include "side/selection.hpp"

namespace lockstep::commands {
namespace {

class ListCommand : public Subcommand {
 public:
  explicit ListCommand(CLI::App& app) {
    side_.add_worker_to(app, true);
    app.add_flag("--cost", with_costs_, "Run each case once, and show what a verdict on it takes");
    side_.add_to(app);
    experiment_.add_selection_to(app);
    experiment_.add_large_to(app);
    outputs.add_json_to(app);
  }

  CommandResult run() override {
    const Experiment experiment = experiment_.load(side_.worker);
    const SideSpec spec = side_.only_spec(experiment_.use_for(experiment));
    if (with_costs_ &&
        (std::holds_alternative<FromResults>(spec.source) || !side_.command.empty())) {
      throw Error(ExitCode::usage, "--cost is for workers, whose cases can be run one by one");
    }
    if (with_costs_) return {{costs_of(resolve(spec), experiment)}};
    CaseList list;
    for (const std::string& name :
         select_cases({resolve(spec, Stage::listed)}, experiment.selection)) {
      list.cases.push_back({name});
    }
    return {{std::move(list)}};
  }

 private:
  /// Goes by one round of each case beside itself.
  static CaseList costs_of(const Side& side, const Experiment& experiment) {
    const std::vector<Run> runs = measure({side, side}, select_cases({side}, experiment.selection),
                                          experiment, after_rounds(0, {}));
    CaseList list{{}, true};
    for (std::size_t i = 0; i < runs.front().cases.size(); ++i) {
      // If one copy fails, the other has no figures and no reason.
      const CaseRun& each =
          std::max(runs[0].cases[i], runs[1].cases[i],
                   [](const auto& a, const auto& b) { return a.series.status < b.series.status; });
      CaseList::Entry& entry = list.cases.emplace_back(CaseList::Entry{each.name});
      if (each.is_measured()) {
        entry.seconds = seconds_for_a_verdict(each.schedule);
      } else {
        entry.reason = std::string(to_string(each.series.status)) + ": " + each.series.reason;
      }
    }
    return list;
  }

  SideFlags side_;
  ExperimentFlags experiment_;
  bool with_costs_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> list_command(CLI::App& app) {
  return std::make_unique<ListCommand>(app);
}

}  // namespace lockstep::commands

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/flag_types.hpp"
#include "cli/side_flags.hpp"
#include "side/baselines.hpp"
#include "side/layouts.hpp"
#include "side/recorded_side.hpp"
#include "stats/compare.hpp"
#include "store/history_folder.hpp"
#include "study/check.hpp"
#include "study/gate_terms.hpp"
#include "study/history/archive.hpp"
#include "study/history/study.hpp"
#include "study/history/writer.hpp"

namespace lockstep::commands {
namespace {

/// Says whether it is a slowdown or a removed case, as against a crash or a wrong answer.
bool can_be_accepted(const Finding& row) {
  if (row.basis == Basis::compiled) return row.gates && row.verdict <= Verdict::slower;
  const bool removed =
      (row.new_side.status == Status::absent || row.new_side.status == Status::skipped) &&
      row.old_side.status != Status::failed;
  return row.gates && (row.verdict == Verdict::slower || (removed && !row.is_unchanged));
}

Experiment terms_of_gate(const CTestGate& gate) {
  CLI::App app;
  app.allow_extras();
  ExperimentFlags flags;
  flags.add_selection_to(app);
  flags.add_large_to(app);
  flags.add_limits_to(app);
  flags.add_fail_skipped_to(app);
  app.add_option("--command");  // The next flag refers to it.
  flags.add_memory_to(app);
  app.parse(std::vector(gate.flags.rbegin(), gate.flags.rend()));
  const fs::path rules = gate.directory / flags.rules_file();
  return flags.load_with(fs::exists(rules) ? rules : "", gate.worker);
}

class CheckCommand : public Subcommand {
 public:
  explicit CheckCommand(CLI::App& app) : app_(app) {
    sides_.add_worker_to(app, true);
    sides_.add_to(app);
    sides_.add_pair_to(app);
    sides_.add_cluster_to(app);
    experiment_.add_timing_to(app, sides_.launch);
    experiment_.add_pairing_to(app);
    experiment_.add_time_all_to(app);
    experiment_.add_network_to(app);
    experiment_.add_limits_to(app);
    experiment_.add_memory_to(app);
    experiment_.add_explaining_to(app);
    add_noise_flag(app, noise_);
    add_undecided_flag(app);
    add_git_bisect_flag(app);
    baselines_.add_to(app);
    app.add_flag("--gate-system", gate_system_, "Let the stored figures count in full")
        ->excludes("--resources-only");
    app.add_option("--against", against_.ref, "Compare with this git commit instead of a baseline")
        ->type_name("REF")
        ->excludes("--baselines", "--gate-system");
    app.add_flag("--fork-point", against_.at_fork_point,
                 "Compare with where HEAD left that branch; on it, with the commit before")
        ->needs("--against");
    // lockstep_add_gate gives this, so that the old commit's own gate can be found.
    app.add_option("--gate", against_.gate)->group("");
    experiment_.add_fail_skipped_to(app);
    add_history_flag(app, history_);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    Experiment experiment = experiment_.load(sides_.worker);
    if (git_bisect) experiment.method.time_to_explain = {};
    if (!history_.empty()) experiment.method.time_all = true;  // A history needs every figure.
    SideUse use = experiment_.use_for(experiment);
    use.is_always_timed = against_.ref.empty();
    SideSpec new_side = sides_.only_spec(use, "the new side", sides_.new_only);
    const bool is_of_results = std::holds_alternative<FromResults>(new_side.source);
    if (is_of_results && (!against_.ref.empty() || sides_.build_only)) {
      throw Error(ExitCode::usage,
                  "--against and --build-only build something, which results are not",
                  "To compare two files, use lockstep diff.");
    }
    if (git_bisect && !is_of_results) {
      new_side.source = AtPath{true};
      resolve(new_side, Stage::built);
      new_side.source = AtPath();
    }
    CheckRequest request = request_for(experiment, use);
    if (sides_.build_only) return build(new_side, request);

    if (!use.resources_only && !is_of_results) require_runnable(request.old_side.launch);
    const Notes on_build = is_of_results ? Notes() : vet_build(sides_.worker, baselines_.hints);
    HistoryWriter history(history_, baselines_.label, new_side.launch, baselines_.hints,
                          measuring_arguments(app_));
    const Side today = resolve(new_side);
    if (is_of_results)
      history.take_results(
          {{sides_.worker}, sides_.launch.figure_hints, experiment.selection, baselines_.label},
          today.figures.value());
    request.scope.drifts = history.drifts_of(today.fingerprint);

    Comparison comparison = check(today, request);
    add_notes(comparison.notes, on_build);
    if (git_bisect) comparison.against.clear();  // A commit with nothing to compare is not good.
    history.add(new_run_of(comparison));
    return against_.ref.empty() ? with_way_to_accept(comparison, experiment.rules)
                                : judged(comparison, experiment.rules);
  }

 private:
  CheckRequest request_for(const Experiment& experiment, const SideUse& use) const {
    SideSpec old_side{sides_.only_side("the old side", sides_.old_only), use};
    if (against_.ref.empty()) {
      old_side.source = FromBaseline{
          nullptr, baselines_.hints, {}, in_this_checkout(sides_.old_only.environment)};
    } else {
      old_side.source = FromCommit{nullptr,       baselines_.hints,
                                   against_.ref,  against_.at_fork_point,
                                   against_.gate, experiment.rules.dropped_gates};
    }
    const auto with_rules = [this](const fs::path& file, const fs::path& worker) {
      return experiment_.load_with(file, worker);
    };
    return {old_side,
            experiment,
            {experiment_.rules_file(), with_rules, terms_of_gate},
            {baselines_.folder, baselines_.label},
            gate_system_,
            record_command_line(),
            {.noise = noise_}};
  }

  CommandResult build(const SideSpec& new_side, const CheckRequest& request) const {
    if (experiment_.resources_only && against_.ref.empty()) {
      return {{Summary{"The baseline holds its kernels' figures, so nothing needs building.\n"}}};
    }
    return {{Summary{build_old_sides(resolve(new_side, Stage::built), request)}}};
  }

  CommandResult with_way_to_accept(const Comparison& comparison, const Rules& rules) const {
    CommandResult result = judged(comparison, rules);
    if (result.code == ExitCode::slower ||
        (result.code == ExitCode::failed &&
         std::ranges::any_of(comparison.cases, can_be_accepted))) {
      result.last_lines =
          "If the change is meant, accept it: " + record_command_line() + " --reason 'WHY'\n";
    }
    return result;
  }

  /// Gives the `record` command that goes with this one, ready to paste.
  std::string record_command_line() const {
    const std::string start = shell_quote(program_invocation_name) + " record" +
                              (sides_.worker.empty() ? "" : " " + shell_quote(sides_.worker)) +
                              retyped(app_, {"--command", "--baselines", "--label"});
    if (experiment_.resources_only) return start + " --resources-only";
    return start +
           retyped(app_, {sides_.new_only.launcher.empty() ? "--launcher" : "--b-launcher"},
                   "--launcher") +
           retyped(app_, {"--env", "--b-env"}, "--env") +
           retyped(app_, {"--filter", "--rules", "--management-network", "--build", "--worker"}) +
           measuring_arguments(app_);
  }

  const CLI::App& app_;
  SideFlags sides_;
  ExperimentFlags experiment_;
  BaselineFlags baselines_;
  FromCommit against_;
  std::string history_;
  std::optional<double> noise_;
  bool gate_system_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> check_command(CLI::App& app) {
  return std::make_unique<CheckCommand>(app);
}

}  // namespace lockstep::commands

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/diff.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/flag_types.hpp"
#include "cli/old_terms.hpp"
#include "cli/side_flags.hpp"
#include "side/layouts.hpp"
#include "side/prebuild.hpp"
#include "side/recorded_side.hpp"
#include "store/history_folder.hpp"
#include "study/check.hpp"
#include "study/gate_terms.hpp"
#include "study/history/archive.hpp"
#include "study/history/study.hpp"
#include "study/history/writer.hpp"

namespace lockstep::commands {
namespace {

/// A slowdown or a removed case, as against a crash or a wrong answer.
bool can_be_accepted(const Finding& row) {
  if (row.basis == Basis::compiled) return row.gates && row.verdict <= Verdict::slower;
  const bool removed =
      (row.new_side.status == Status::absent || row.new_side.status == Status::skipped) &&
      row.old_side.status != Status::failed;
  return row.gates && (row.verdict == Verdict::slower || removed);
}

/// Throws if the worker is stale, since it would then pass whatever its sources have become.
Notes vet_build(const fs::path& worker, const BuildFlags& hints) {
  if (!fs::is_regular_file(worker)) return {};
  const ProjectTree project = project_of_program(worker, hints, ".");
  require_up_to_date(worker, actions_behind(worker), project);
  if (project.build_folder.empty() ||
      lower_case(cmake_cache_value(project.build_folder, "CMAKE_BUILD_TYPE")) != "debug")
    return {};
  return {
      warning("this is a Debug build, which is not optimised, so the verdict says little of a "
              "Release build. Configure with -DCMAKE_BUILD_TYPE=Release.")};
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
    if (!experiment_.resources_only && sides_.names_results()) return check_results(experiment);
    if (git_bisect && !sides_.worker.empty())
      bring_up_to_date(sides_.worker, {sides_.launch.may_build});
    against_.dropped_gates = experiment.rules.dropped_gates;
    const CheckRequest request{{sides_.only_side("the old side", sides_.old_only),
                                in_this_checkout(sides_.old_only.environment),
                                baselines_.hints,
                                {},
                                against_},
                               sides_.only_side("the new side", sides_.new_only),
                               experiment,
                               gate_system_,
                               record_command_line(),
                               [this](const Fingerprint& print) { return drifts_of(print); },
                               experiment_};
    if (sides_.build_only) return build(request);
    if (!experiment_.resources_only) {
      require_runnable(request.old_side.like);
      require_runnable(request.new_side);
    }
    const Notes on_build = vet_build(sides_.worker, baselines_.hints);

    const HistoryWriter history(history_, baselines_.label, request.new_side, baselines_.hints,
                                measuring_arguments(app_));
    const bool is_timed = !experiment_.resources_only;
    Comparison comparison = against_.ref.empty()
                                ? (is_timed ? check_baseline : check_kernels)(request, baselines())
                                : (is_timed ? check_commit : check_kernels_of_commit)(request);
    add_notes(comparison.notes, on_build);
    if (git_bisect) comparison.against.clear();  // A commit with nothing to compare is not good.
    history.add(new_run_of(comparison));
    return against_.ref.empty() ? with_way_to_accept(comparison, experiment.rules)
                                : judged(comparison, experiment.rules);
  }

 private:
  BaselineFolder baselines() const { return {baselines_.folder, baselines_.label}; }

  judge::Drifts drifts_of(const Fingerprint& print) const {
    return history_.empty() ? judge::Drifts()
                            : learn_drifts(history_, {time_stamp(),
                                                      "",
                                                      false,
                                                      baselines_.label,
                                                      "",
                                                      "",
                                                      {"", Source::workers, print}});
  }

  CommandResult build(const CheckRequest& request) const {
    if (!experiment_.resources_only && fs::is_regular_file(request.new_side.worker))
      layouts_for(request.new_side);
    return {{Summary{build_old_sides(request.old_side, baselines(), experiment_.resources_only)}}};
  }

  CommandResult check_results(const Experiment& typed) const {
    if (!against_.ref.empty() || sides_.build_only) {
      throw Error(ExitCode::usage,
                  "--against and --build-only build something, which results are not",
                  "To compare two files, use lockstep diff.");
    }
    if (!history_.empty()) prepare_history(history_);
    const Run all = results_in(sides_.worker, sides_.launch.figure_hints, {});
    const std::optional<StoredBaseline> stored = baselines().find(all.fingerprint);
    if (!stored) fail_without_baseline(baselines(), all.fingerprint, record_command_line());
    Notes notes;
    GateTerms terms(typed, terms_of_baseline(stored->baseline, experiment_, sides_.worker, notes),
                    entries_of(all.cases));
    terms.learn_old_cases(entries_of(stored->baseline.run.cases));
    const Experiment& experiment = terms.experiment();
    const Run today = selected(all, experiment.selection);
    const Archive archive{
        {sides_.worker}, sides_.launch.figure_hints, experiment.selection, baselines_.label};
    const bool has_history =
        !history_.empty() && std::ranges::any_of(today.cases, &CaseRun::is_measured);
    const HistoryEntry entry =
        has_history ? entry_for_today(history_, archive, today) : HistoryEntry();
    const judge::Drifts drifts = has_history ? learn_drifts(history_, entry) : judge::Drifts();
    Comparison comparison = diff(selected(stored->baseline.run, experiment.selection), today,
                                 experiment.rules, noise_, drifts);
    terms.report(comparison, nullptr);
    add_notes(comparison.notes, notes);
    if (has_history) add_to_history(history_, entry);
    return with_way_to_accept(comparison, experiment.rules);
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

  /// The `record` command that goes with this one, ready to paste.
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
  CommitRequest against_;
  std::string history_;
  std::optional<double> noise_;
  bool gate_system_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> check_command(CLI::App& app) {
  return std::make_unique<CheckCommand>(app);
}

}  // namespace lockstep::commands

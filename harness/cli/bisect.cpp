
#include <format>
#include <memory>
#include <string>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/flag_types.hpp"
#include "cli/side_flags.hpp"
#include "stats/drift.hpp"
#include "study/bisect/bisection.hpp"

namespace lockstep::commands {
namespace {

void require(bool holds, const std::string& fault) {
  if (!holds) throw Error(ExitCode::usage, fault, "See lockstep bisect --help.");
}

void require_sense(const BisectRequest& request) {
  const bool of_commits = !request.kokkos.empty() || !request.repository.empty();
  require(of_commits || !request.environments.empty(),
          "say what to search: --kokkos, --repo or --environments");
  require(!of_commits || (!request.good.empty() && !request.bad.empty()),
          "--good and --bad are both needed");
  require(request.repository.empty() || (!request.build.empty() && !request.setup.is_built()),
          "--repo needs --build and --worker or --command, and takes no --project");
  require(request.kokkos.empty() || request.setup.is_built(),
          "with --kokkos, a --worker or --command must be built from a --project");
  for (const auto& each : request.setup.values()) {
    require(request.setup.is_built() || !is_build_key(each.first),
            "--preset, --compiler and -D are for Lockstep's kernels, or a --project");
  }
}

/// The budget is left out, so that a search can go on with more.
std::string identity_of_flags(const BisectRequest& request) {
  const auto& [selection, method, rules] = request.experiment;
  const LaunchOptions& launch = request.launch;
  const ResourceLimits& limits = rules.limits;
  const FigureHints& hints = launch.figure_hints;
  const std::string figure =
      launch.figure == Figure::automatic
          ? ""
          : std::format("{} {} {} {} {}", static_cast<int>(launch.figure), launch.time_slice,
                        hints.regex + hints.column, hints.unit, hints.more_is_better == true);
  std::string turns;  // It is empty by default, so that a stored search goes on.
  if (method.as_built) turns += " --as-built";
  if (method.alternate) turns += " --alternate";
  if (method.keep_throttled) turns += " --keep-throttled";
  return std::format("{}\n{}\n{} {} {} {} {} {} {} {} {}",
                     figure + rules.digest + join(launch.arguments, " ") + turns, selection.filter,
                     exact_text(rules.threshold.value_or(0)), selection.large, launch.cold_cache,
                     request.use.resources_only, limits.spill_gain,
                     limits.register_gain.value_or(-1), limits.block_size_change.value_or(-1),
                     request.faster, request.stepping);
}

class BisectCommand : public Subcommand {
 public:
  explicit BisectCommand(CLI::App& app) {
    sides_.add_to(app);
    sides_.add_cluster_to(app);
    add_project_flags(app, request_.setup);
    experiment_.add_timing_to(app, sides_.launch);
    app.get_option("--budget")->description("Most time for each comparison [60s]");
    experiment_.add_pairing_to(app);
    experiment_.add_time_all_to(app);
    experiment_.add_limits_to(app);
    experiment_.add_explaining_to(app);
    add_undecided_flag(app);
    add_search_flags(app);
    add_step_flags(app);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    request_.experiment = experiment_.load(request_.setup.worker);
    request_.experiment.method.survey_network = false;
    request_.use = experiment_.use_for(request_.experiment);
    request_.launch = sides_.options();
    request_.setup = sides_.setup(request_.setup);
    request_.identity = identity_of_flags(request_);
    require_sense(request_);
    if (sides_.build_only) {
      const auto [built, broken, left] = build_for_bisect(request_);
      return {{Summary{std::format("Ready for --no-build: {} built, {} broken, {} left out.\n",
                                   built, broken, left)}}};
    }
    const Bisection bisection = bisect(request_);
    return {{bisection}, exit_code(bisection.verdict)};
  }

 private:
  void add_search_flags(CLI::App& app) {
    app.add_option("--good", request_.good, "The older end")->type_name("REF");
    app.add_option("--bad", request_.bad, "The newer end")->type_name("REF");
    app.add_option("--kokkos", request_.kokkos, "Search this clone of Kokkos, or this address")
        ->type_name("DIR");
    app.add_option("--repo", request_.repository, "Search any repository, built by --build")
        ->type_name("DIR")
        ->excludes("--kokkos");
    app.add_option("--build", request_.build, "Builds a private checkout, which {checkout} names")
        ->type_name("'CMD'")
        ->needs("--repo");
    app.add_option("--libraries", request_.setup.libraries,
                   "Search this folder first for shared libraries")
        ->type_name("DIR");
    app.add_option("--environments", request_.environments,
                   "Search the ordered list in this TOML file")
        ->type_name("FILE")
        ->excludes("--kokkos", "--repo");
    app.add_flag("--faster", request_.faster, "Look for what made it faster");
    app.add_option("--develop", request_.develop, "The branch that releases are cut from [develop]")
        ->type_name("REF");
    app.add_option("--skip", request_.skipped, "Leave this one out; repeatable")
        ->type_name("REF")
        ->allow_extra_args(false);
    app.add_option("--state", request_.state_file, "Keep the state here, not in the cache")
        ->type_name("FILE");
    app.add_flag("--restart", request_.restart, "Forget what earlier runs of this bisect found");
    add_count(app, "--max-builds", "N", request_.max_builds, 1,
              "Stop after this many new builds that work")
        ->needs("--build-only");
  }

  void add_step_flags(CLI::App& app) {
    app.add_flag("--step", request_.stepping,
                 "One environment is installed at a time: say which is next")
        ->needs("--environments")
        ->excludes("--resources-only");
    app.add_option("--installed", request_.installed,
                   "The environment that is installed now; it is measured")
        ->type_name("NAME")
        ->needs("--step");
    request_.drift = stats::assumed_drift;
    add_percentage(app, "--drift", request_.drift,
                   "How much identical runs vary between installs, as sd [12%]")
        ->needs("--step");
  }

  BisectRequest request_;
  SideFlags sides_;
  ExperimentFlags experiment_;
};

}  // namespace

std::unique_ptr<Subcommand> bisect_command(CLI::App& app) {
  return std::make_unique<BisectCommand>(app);
}

}  // namespace lockstep::commands

#include "commands/bisect/bisect.hpp"

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "judge/drift.hpp"
#include "report/bisection.hpp"
#include "results/bisect_json.hpp"
#include "results/quantities.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {
namespace {

void require(bool holds, const std::string& fault) {
  if (!holds) throw Error(ExitCode::usage, fault, "See lockstep bisect --help.");
}

BisectRequest request_from(const Options& options) {
  BisectRequest request = options.bisect;
  request.setup = setup_from(options);
  request.build = options.hints.command;
  request.drift =
      options.drift.empty() ? stats::assumed_drift : parse_percentage("--drift", options.drift);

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
  return request;
}

}  // namespace

CommandResult bisect_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  const BisectRequest request = request_from(options);
  if (options.build_only) {
    const auto [built, broken, left] = build_for_bisect(request, settings);
    const std::string summary = fmt::format(
        "Ready for --no-build: {} built, {} broken, {} left out.\n", built, broken, left);
    return {ExitCode::pass, summary, summary_to_json(summary)};
  }
  Settings by_time_alone = settings;
  by_time_alone.survey_network = false;
  const Bisection bisection = bisect(request, by_time_alone);
  return {exit_code(bisection.verdict), render(bisection, terminal), bisection_to_json(bisection),
          headline_of(bisection)};
}

}  // namespace lockstep::cli

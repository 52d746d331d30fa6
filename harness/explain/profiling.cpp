#include "explain/profiling.hpp"

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/process/time_slices.hpp"
#include "base/seed.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "side/kernel_times.hpp"
#include "side/kinds.hpp"
#include "store/cache.hpp"

namespace lockstep::explain {
namespace {

constexpr Seconds first_length{0.08};
constexpr Seconds longest_length{0.4};

Seconds time_left(Clock::time_point deadline) {
  return deadline - Clock::now();
}

std::vector<Side> with_profiler(std::vector<Side> pair, bool with_kokkos_hooks) {
  for (Side& probed : pair) {
    LaunchSpec& side = probed.launch;
    const auto after = [&](const std::string& first, const char* name) {
      const std::string own =
          side.environment.contains(name) ? side.environment.at(name) : environment_value(name);
      side.rank_environment[name] = own.empty() ? first : join({first, own}, ":");
    };
    after(library_to_preload("liblockstep-profiler.so"), "LD_PRELOAD");
    after("verify_asan_link_order=0", "ASAN_OPTIONS");
    if (with_kokkos_hooks) side.rank_environment.merge(kernel_timer_settings({}));
  }
  return pair;
}

double sampled_seconds(const LaunchProfile& launch) {
  double seconds = 0;
  for (const RankProfile& rank : launch.ranks) {
    for (const StackSample& sample : rank.samples) seconds += sample.seconds;
  }
  return seconds;
}

/// Counting calls takes time, and more on the side that makes more of them.
void leave_out_profiler(LaunchProfile& launch) {
  const double whole = sampled_seconds(launch);
  for (RankProfile& rank : launch.ranks)
    std::erase_if(rank.samples,
                  [](const StackSample& sample) { return sample.call == "profiler/"; });
  const double kept = sampled_seconds(launch) / whole;
  launch.typical *= kept;
  launch.mean *= kept;
}

/// Gives a case launches under the profiler.
class ProfilingRunner {
 public:
  ProfilingRunner(std::vector<Side> pair, const std::string& name, const Experiment& experiment,
                  Clock::time_point deadline)
      : pair_(within(std::move(pair), deadline)),
        driver_(driver_for({pair_, 1, experiment, next_seed()})),
        job_{name, JobKind::profile},
        alternates_(experiment.method.alternate) {}

  bool moves() const { return driver_->abilities().moves_data; }

  Pair<LaunchProfile> launch(std::optional<std::size_t> number, Seconds length) {
    Placement placement;
    if (number && moves()) {
      if (driver_->abilities().moves_code) placement.layout = number;
      placement.data_offset = draw_data_offset(*number, random_);
    }
    job_.profile_length = length;
    job_.results = {{0, {}}, {1, {}}};
    using Groups = std::vector<std::vector<std::size_t>>;
    for (const auto& sides : alternates_ ? Groups{{0}, {1}} : Groups{{0, 1}}) {
      driver_->run(sides, placement, {&job_}, [](const CaseJob& /*next*/) { return true; });
      for (const auto& [side, result] : job_.results) {
        if (result.status > Status::measured)
          throw Error(ExitCode::failed, "under the profiler, " + result.reason);
      }
    }
    return {profile_of(0), profile_of(1)};
  }

 private:
  static std::vector<Side> within(std::vector<Side> pair, Clock::time_point deadline) {
    for (Side& probed : pair)
      probed.launch.options.timeout =
          std::min(probed.launch.options.timeout, time_left(deadline) / 2);
    return pair;
  }

  LaunchProfile profile_of(std::size_t side) const {
    constexpr double min_sampled = 0.1;
    const SideResult& result = job_.results.at(side);
    const Turns& turns = result.turns.first;
    const Cost cost =
        stats::round_cost(alternates_ ? turns : job_.results.at(0).turns.first, turns);
    LaunchProfile launch{cost.typical, cost.mean};
    for (const protocol::RankReport& report : result.profiles) {
      launch.ranks.push_back(
          read_profile(report.rank, static_cast<double>(report.counted_steps), report.profile));
    }
    if (launch.ranks.empty())
      throw Error(ExitCode::failed, pair_[side].launch.name +
                                        " did not load the profiler, as a static program cannot");
    leave_out_profiler(launch);
    double timed = 0;
    for (const Turn& turn : turns) timed += total_of(turn).seconds;
    if (sampled_seconds(launch) < min_sampled * timed)
      throw Error(ExitCode::failed, "the time that it reports is not spent in its loop");
    return launch;
  }

  std::vector<Side> pair_;
  std::unique_ptr<Driver> driver_;
  CaseJob job_;
  bool alternates_;
  std::mt19937_64 random_{next_seed()};
};

/// It gives nothing if it does not load the library.
std::optional<LaunchProfile> profile_whole_launch(LaunchSpec side, Clock::time_point deadline) {
  const TempDir folder;
  for (const auto& [name, value] : kernel_timer_settings(folder.path()))
    side.environment[name] = value;
  const TimedProcess run = run_timed(command_for(side), time_left(deadline));
  if (folder_entries(folder.path()).empty()) return std::nullopt;
  if (!run.process->ending())
    throw Error(ExitCode::undecided, "a launch takes longer than the time to explain it");
  if (!run.process->succeeded())
    throw Error(ExitCode::failed,
                "with Kokkos's hooks, " + side.name + " " + run.process->describe_end());
  LaunchProfile launch{run.ran.count(), run.ran.count()};
  for (Tallies& tallies : read_tallies(folder.path()))
    launch.ranks.push_back({0, 1, std::move(tallies)});
  return launch;
}

}  // namespace

Profiles profile_case(const std::vector<Side>& pair, const std::string& name,
                      const Experiment& experiment, Clock::time_point deadline,
                      const IsClear& is_clear) {
  show_status("profiling " + name);
  Clock::time_point start = Clock::now();
  Profiles profiles{ProfilingRunner(with_profiler(pair, true), name, experiment, deadline)
                        .launch({}, first_length)};
  Seconds last_launch = Clock::now() - start;
  if (!is_clear || time_left(deadline) < 3 * last_launch) return profiles;

  profiles.by_label =
      !pair[1].gpu_arch.empty() &&
      std::ranges::any_of(profiles.labelled[1].ranks[0].tallies,
                          [](const auto& tally) { return tally.first.starts_with("kernel/"); });
  ProfilingRunner runner(with_profiler(pair, profiles.by_label), name, experiment, deadline);
  profiles.placements = runner.moves() ? placements_a_cycle : 1;
  Seconds length = first_length;
  for (std::size_t number = 0; time_left(deadline) > 1.5 * last_launch; ++number) {
    if (number > 0 && number % placements_a_cycle == 0) {
      if (is_clear(profiles)) break;
      // The next cycle is longer, as far as it fits with two launches to spare.
      const Seconds fitting =
          length + (time_left(deadline) / (placements_a_cycle + 2) - last_launch) / 2;
      length = std::clamp(std::min(fitting, 3 * length), first_length, longest_length);
    }
    start = Clock::now();
    profiles.launches.push_back(runner.launch(number, length));
    last_launch = Clock::now() - start;
  }
  return profiles;
}

Profiles profile_whole_launches(const std::vector<Side>& pair, Clock::time_point deadline,
                                const IsClear& is_clear) {
  constexpr std::size_t fewest_to_judge = 6;
  Profiles profiles;
  profiles.by_label = true;
  for (Seconds last_pair{0}; time_left(deadline) > 1.2 * last_pair;) {
    const Clock::time_point start = Clock::now();
    const std::size_t number = profiles.launches.size();
    Pair<LaunchProfile> launches;
    for (const std::size_t side : {number % 2, 1 - number % 2}) {
      std::optional<LaunchProfile> launch = profile_whole_launch(pair[side].launch, deadline);
      if (!launch) return profiles;
      launches[side] = std::move(*launch);
    }
    if (number == 0) profiles.labelled = launches;
    profiles.launches.push_back(std::move(launches));
    last_pair = Clock::now() - start;
    if (!is_clear || ((number + 1) % fewest_to_judge == 0 && is_clear(profiles))) break;
  }
  return profiles;
}

}  // namespace lockstep::explain

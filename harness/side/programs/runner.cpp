#include "side/programs/runner.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "base/benchmark_names.hpp"
#include "base/text.hpp"
#include "stats/counters.hpp"
#include "stats/trimmed.hpp"
#include "worker/profiler.hpp"

namespace lockstep {
namespace {

constexpr double repetition_time = protocol::turn_seconds / 2;
constexpr Seconds short_slice{protocol::turn_seconds};
constexpr Seconds round_time{0.08};
constexpr int max_repetitions = 40;

/// A repetition of this many slices has had its fair share of them.
constexpr double many_slices = 25;

/// A GPU and other hosts work on while a process is stopped.
bool can_be_stopped(const Side& probed) {
  std::vector<fs::path> files = {probed.executable};
  for (const auto& library : probed.library_paths) files.emplace_back(library.second);
  return probed.side.launcher.empty() && std::ranges::none_of(devices(), [&](const Device* device) {
           return std::ranges::any_of(
               files, [&](const fs::path& file) { return device->has_code_in(file); });
         });
}

bool has_own_length(const std::string& name) {
  return own_min_time(name) || own_iterations(name);
}

Turns turns_of(const readers::Repetitions& repetitions) {
  Turns turns;
  turns.reserve(repetitions.all.size());
  for (const auto& one : repetitions.all) turns.push_back({{"step", one.sample}});
  return turns;
}

/// A real clock runs on while its process is stopped.
void go_by_cpu(readers::Repetitions& repetitions, double running_share) {
  for (auto& [sample, cpu_seconds] : repetitions.all) {
    const bool is_long = cpu_seconds > many_slices * short_slice.count();
    sample.seconds = is_long ? std::max(cpu_seconds, sample.seconds * running_share) : cpu_seconds;
  }
  std::erase_if(repetitions.all, [](const auto& one) { return one.sample.seconds <= 0; });
}

/// Those that were stopped are longer by a slice.
void drop_interrupted(readers::Repetitions& repetitions, Seconds slice) {
  const auto seconds = [](const auto& one) { return one.sample.seconds; };
  const double limit =
      seconds(std::ranges::min(repetitions.all, {}, seconds)) + 0.8 * slice.count();
  std::erase_if(repetitions.all, [&](const auto& one) { return seconds(one) > limit; });
}

/// Google Benchmark tries ever more iterations until their time is long enough. If it is stopped
/// meanwhile, it settles for too few.
bool has_stopped_ramping(const readers::Repetitions& repetitions) {
  return !repetitions.all.empty() && std::ranges::all_of(repetitions.all, [](const auto& one) {
    return one.cpu_seconds < repetition_time / 4;
  }) && repetitions.all.back().sample.seconds < repetition_time / 4;
}

std::string lines_of_kind(const std::string& profile, bool samples) {
  std::vector<std::string> lines = split(profile, '\n');
  std::erase_if(lines,
                [&](const std::string& line) { return line.starts_with("sample\t") != samples; });
  return join(lines, "\n") + "\n";
}

}  // namespace

UnlinkedRunner::UnlinkedRunner(const std::vector<Side>& sides, const Experiment& experiment,
                               std::uint64_t seed)
    : Driver(seed),
      sides_(sides),
      method_(experiment.method),
      may_slice_(!experiment.method.alternate && std::ranges::all_of(sides, can_be_stopped)),
      min_time_(sides.back().min_time) {}

void UnlinkedRunner::run(std::vector<std::size_t> alive, const Placement& /*placement*/,
                         const std::vector<CaseJob*>& jobs,
                         const std::function<bool(const CaseJob&)>& proceed) {
  for (CaseJob* job : jobs) {
    if (!proceed(*job)) continue;
    std::vector<std::size_t> sides = alive;
    std::erase_if(sides, [&](std::size_t side) { return !job->results.contains(side); });
    if (!paces_.contains(job->name)) {
      const Clock::time_point start = Clock::now();
      const std::optional<Pace> pace = find_pace(sides, *job);
      job->seconds = Seconds(Clock::now() - start).count();
      if (!pace) continue;
      paces_[job->name] = *pace;
    }
    const Clock::time_point start = Clock::now();
    Pace& pace = paces_.at(job->name);
    take_round(sides, pace, *job);
    const bool is_fine = std::ranges::all_of(
        sides, [&](std::size_t side) { return job->results.at(side).status == Status::measured; });
    if (is_fine && job->kind == JobKind::long_run) add_long_run(sides, pace, *job);
    if (is_fine && job->kind == JobKind::profile) add_counts(sides, *job);
    const bool is_whole_run = has_own_length(job->name) || pace.longest >= min_time_;
    job->long_run_seconds = is_whole_run ? 0 : protocol::min_time_overshoot * min_time_;
    job->seconds = Seconds(Clock::now() - start).count();
  }
}

UnlinkedRunner::Launches UnlinkedRunner::launch(std::vector<std::size_t> sides,
                                                BenchmarkOrder order, std::optional<Seconds> slice,
                                                bool with_counts) {
  order.earlier = method_.cases_before(order.name);
  launch_order_.arrange(sides, random_);
  std::deque<UnlinkedLaunch> launches;
  std::vector<Command> commands;
  for (const std::size_t number : sides) {
    LaunchSpec side = sides_[number].side;
    if (with_counts) side.rank_environment[worker::Profiler::counts_variable] = "1";
    std::vector<std::string> names = {order.name};
    if (sides_[number].is_linked) names.push_back(order.name + "/manual_time");  // From add_case.
    commands.push_back(launches.emplace_back(side, order, names).command());
  }
  const Seconds timeout = sides_.front().side.options.timeout +
                          Seconds(4 * order.min_time) * (1 + order.earlier.size());
  std::vector<TimedProcess> sliced;
  if (slice) sliced = run_in_slices(commands, timeout, random_, {*slice, true});
  Launches all;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const TimedProcess run = slice ? std::move(sliced[i]) : run_timed(commands[i], timeout);
    const std::optional<Ending>& ending = run.process->ending();
    if (!ending) lost_seconds_ += timeout.count();
    all[sides[i]] = {launches[i].read(run), ending ? std::min(1.0, run.ran / ending->wall) : 1,
                     run.ran, launches[i].profiles()};
  }
  return all;
}

/// True if any side has no figures. The others then have theirs as they are.
bool UnlinkedRunner::record_lacks(const Launches& launches, CaseJob& job) {
  if (std::ranges::all_of(launches, [](const auto& each) {
        return each.second.repetitions.status == Status::measured;
      }))
    return false;
  for (const auto& [side, launched] : launches) {
    SideResult& result = job.results.at(side);
    result.status = launched.repetitions.status;
    result.reason = launched.repetitions.reason;
    result.turns.first = result.turns.whole = turns_of(launched.repetitions);
  }
  return true;
}

std::optional<UnlinkedRunner::Pace> UnlinkedRunner::find_pace(const std::vector<std::size_t>& sides,
                                                              CaseJob& job) {
  constexpr int repetitions = 5;
  Launches launches = launch(sides, {job.name, repetition_time, 1}, std::nullopt);
  if (record_lacks(launches, job)) return std::nullopt;
  const auto is_quick = [](const auto& each) { return each.second.ran < Seconds(0.3); };
  Pace pace{0, 0, 1};
  if (std::ranges::all_of(launches, is_quick)) {
    launches = launch(sides, {job.name, repetition_time, repetitions}, std::nullopt);
    if (record_lacks(launches, job)) return std::nullopt;
    pace.repetitions = repetitions;
  }
  for (const auto& [side, launched] : launches) {
    std::vector<double> seconds;
    std::vector<double> off_cpu;
    for (const auto& [sample, cpu_seconds] : launched.repetitions.all) {
      seconds.push_back(sample.seconds);
      off_cpu.push_back(std::abs(cpu_seconds / sample.seconds - 1));
    }
    pace.longest = std::max(pace.longest, stats::median(seconds));
    pace.off_cpu = std::max(pace.off_cpu, stats::median(off_cpu));
    pace.counters[side] = stats::counters_in(turns_of(launched.repetitions));
  }
  // The start of a program is paid for once a launch, so the timed part should be no shorter.
  const Seconds launch_time =
      std::ranges::max(launches | std::views::values, {}, &Launched::ran).ran;
  const double timed_share =
      std::clamp(pace.repetitions * pace.longest / launch_time.count(), 1.0 / 3, 1.0);
  pace.repetitions =
      static_cast<int>(std::clamp<double>(timed_share * round_time.count() / pace.longest,
                                          std::min(pace.repetitions, 3), max_repetitions));
  return pace;
}

void UnlinkedRunner::take_round(const std::vector<std::size_t>& sides, Pace& pace, CaseJob& job) {
  constexpr double cpu_tolerance = 0.01;
  constexpr Seconds longest_slice{0.1};
  const bool by_cpu = pace.off_cpu < cpu_tolerance;
  std::optional<Seconds> slice =
      by_cpu ? short_slice : std::max(3 * short_slice, Seconds(4 * pace.longest));
  if (!may_slice_ || sides.size() < 2 || slice > longest_slice || (!by_cpu && pace.repetitions < 3))
    slice.reset();
  BenchmarkOrder order{job.name, repetition_time, pace.repetitions};
  if (own_iterations(order.name) == 1) {  // A second repetition would not be the first call.
    order.repetitions = 1;
    if (!by_cpu) slice.reset();
  }
  if (job.kind == JobKind::profile)
    order.repetitions =
        1 + static_cast<int>(pace.repetitions * std::max(1.0, job.profile_length / round_time));

  Launches launches = launch(sides, order, slice);
  for (int retries = 0;
       slice && retries < 4 && !has_own_length(order.name) &&
       std::ranges::any_of(
           launches, [](const auto& each) { return has_stopped_ramping(each.second.repetitions); });
       ++retries) {
    *slice *= 1.5;
    launches = launch(sides, order, slice);
  }
  if (record_lacks(launches, job)) return;
  for (auto& [side, launched] : launches) {
    if (slice && by_cpu) go_by_cpu(launched.repetitions, launched.running_share);
    SideResult& result = job.results.at(side);
    if (slice && !by_cpu) {
      drop_interrupted(launched.repetitions, *slice);
    } else if (own_iterations(order.name) && !launched.repetitions.all.empty()) {
      result.first_run = turns_of(launched.repetitions).front();
    }
    result.status = launched.repetitions.all.empty() ? Status::absent : Status::measured;
    result.turns.first = turns_of(launched.repetitions);
    result.counters = pace.counters[side];
    for (const std::string& profile : launched.profiles) {
      result.profiles.push_back({static_cast<int>(result.profiles.size())});
      result.profiles.back().profile = lines_of_kind(profile, true);
    }
  }
}

/// A loop that is timed throughout is stopped for a known share of its time. Any other has to run
/// alone.
void UnlinkedRunner::add_long_run(const std::vector<std::size_t>& sides, const Pace& pace,
                                  CaseJob& job) {
  constexpr double cpu_tolerance = 0.1;
  const bool is_sliced = may_slice_ && sides.size() > 1 && pace.off_cpu < cpu_tolerance;
  const double slowed =
      is_sliced && !is_timed_by_cpu(job.name) ? static_cast<double>(sides.size()) : 1;
  const Launches launches = launch(sides, {job.name, slowed * min_time_, 1},
                                   is_sliced ? std::optional(short_slice) : std::nullopt);
  if (record_lacks(launches, job)) return;
  for (const auto& [side, launched] : launches) {
    Sample whole;
    for (const auto& one : launched.repetitions.all) {
      whole.iterations += one.sample.iterations;
      whole.seconds += one.sample.seconds * (is_sliced ? launched.running_share : 1);
    }
    stats::LongRunTurns& turns = job.results.at(side).turns;
    turns.whole = {{{"step", whole}}};
    turns.interleaved = is_sliced;
  }
}

/// On its way to a least time, Google Benchmark runs steps that it does not report. So what is
/// counted has a launch without one.
void UnlinkedRunner::add_counts(const std::vector<std::size_t>& sides, CaseJob& job) {
  if (!sides_.front().side.rank_environment.contains("KOKKOS_TOOLS_LIBS") ||
      job.name.find("/min_") != std::string::npos)
    return;
  for (const auto& [side, launched] : launch(sides, {job.name, 0, 2}, std::nullopt, true)) {
    std::vector<protocol::RankReport>& reports = job.results.at(side).profiles;
    for (std::size_t i = 0; i < reports.size() && i < launched.profiles.size(); ++i) {
      reports[i].profile += lines_of_kind(launched.profiles[i], false);
      for (const auto& one : launched.repetitions.all)
        reports[i].counted_steps += one.sample.iterations;
    }
  }
}

}  // namespace lockstep

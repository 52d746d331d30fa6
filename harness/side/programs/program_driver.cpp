#include "side/programs/program_driver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "base/benchmark_names.hpp"
#include "base/text.hpp"
#include "binary/elf_file.hpp"
#include "build/libraries.hpp"
#include "side/layouts.hpp"
#include "side/preload/heap_shift.hpp"
#include "stats/counters.hpp"
#include "stats/estimate.hpp"
#include "worker/profiler.hpp"

namespace lockstep {
namespace {

constexpr double repetition_time = protocol::turn_seconds / 2;
constexpr Seconds short_slice{protocol::turn_seconds};
constexpr Seconds round_time{0.08};
constexpr int max_repetitions = 40;

/// A repetition of this many slices has had its fair share of them.
constexpr double many_slices = 25;

/// A time that is within this share of its CPU time can be read from that.
constexpr double cpu_tolerance = 0.01;

bool has_own_length(const std::string& name) {
  return own_min_time(name) || own_iterations(name);
}

Turns turns_of(const readers::Repetitions& repetitions) {
  Turns turns;
  turns.reserve(repetitions.all.size());
  for (const auto& one : repetitions.all) turns.push_back({{"step", one.sample}});
  return turns;
}

/// Gives the share by which the repetitions' time and their CPU time usually differ.
double off_cpu(const readers::Repetitions& repetitions) {
  std::vector<double> shares;
  shares.reserve(repetitions.all.size());
  for (const auto& [sample, cpu_seconds] : repetitions.all)
    shares.push_back(std::abs(cpu_seconds / sample.seconds - 1));
  return stats::median(shares);
}

double running_share_of(const TimedProcess& run) {
  const std::optional<Ending>& ending = run.process->ending();
  return ending ? std::min(1.0, run.ran / ending->wall) : 1;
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

/// Gives a side's launch, with a heap that owes nothing to which side it is.
LaunchSpec even_launch_at(const std::vector<Side>& sides, std::size_t side,
                          const Placement& placement) {
  LaunchSpec launch = launch_at(sides, side, placement);
  if (launch.is_command()) return launch;
  // Programs copy their own path to the heap, so slashes bring every side's to one length.
  std::string path = fs::absolute(launch.worker);
  for (std::size_t other = 0; other < sides.size(); ++other) {
    const std::size_t length =
        fs::absolute(launch_at(sides, other, placement).worker).string().size();
    if (length > path.size()) path.insert(0, length - path.size(), '/');
  }
  launch.worker = path;
  if (placement.data_offset < 0) return launch;
  return with_preload(std::move(launch), "liblockstep-heap-shift.so", heap_shift::variable,
                      std::to_string(placement.data_offset));
}

std::string lines_of_kind(const std::string& profile, bool samples) {
  std::vector<std::string> lines = split(profile, '\n');
  std::erase_if(lines,
                [&](const std::string& line) { return line.starts_with("sample\t") != samples; });
  return join(lines, "\n") + "\n";
}

}  // namespace

LaunchSpec with_preload(LaunchSpec launch, const std::string& library, const std::string& variable,
                        const std::string& value) {
  Environment settings = preload_settings(library_to_preload(library), settings_of(launch));
  settings[variable] = value;
  settings.merge(launch.rank_environment);
  launch.rank_environment = settings;
  return launch;
}

ProgramDriver::ProgramDriver(DriverSetup setup, const Abilities& abilities, MakeLaunch make_launch)
    : Driver(abilities, setup.seed),
      sides_(std::move(setup.sides)),
      method_(std::move(setup.experiment.method)),
      make_launch_(make_launch) {}

void ProgramDriver::run(std::vector<std::size_t> sides, const Placement& placement,
                        const std::vector<CaseJob*>& jobs, const Proceed& proceed) {
  placement_ = placement;
  std::vector<CaseJob*> together;
  for (CaseJob* job : jobs) {
    if (!proceed(*job)) continue;
    if (abilities().runs_cases_together) {
      together.push_back(job);
    } else {
      run_alone(sides, *job);
    }
  }
  if (!together.empty()) run_together(sides, together);
  placement_ = {};
}

void ProgramDriver::touch_cases(std::size_t side, const std::vector<std::string>& names,
                                Clock::time_point deadline) {
  if (abilities().runs_cases_together) {
    run_to_ends({side}, {}, std::nullopt);
    return;
  }
  for (const std::string& name : names) {
    if (Clock::now() > deadline ||
        !run_to_ends({side}, {{name}}, std::nullopt).at(side).run.process->ending())
      return;
  }
}

std::vector<Status> ProgramDriver::run_whole(std::size_t side,
                                             const std::vector<std::string>& names) {
  const auto all = run_to_ends({side}, {names, sides_[side].min_time}, std::nullopt);
  const auto& [launch, run] = all.at(side);
  std::vector<Status> statuses;
  statuses.reserve(names.size());
  for (const std::string& name : names)
    statuses.push_back(launch->figures_of(run, name).repetitions.status);
  return statuses;
}

/// A case is timed in slices once a launch alone has shown that its CPU time will do.
std::optional<Driver::SecondsByCase> ProgramDriver::time_in_one_launch(
    const std::vector<std::string>& names) {
  constexpr double min_time = 0.01;
  std::vector<std::size_t> sides(sides_.size());
  std::ranges::iota(sides, 0);
  std::map<bool, std::vector<std::string>> groups;
  for (const std::string& name : names)
    groups[abilities().interleaves && on_cpu_[name].size() == sides.size()].push_back(name);

  SecondsByCase seconds;
  for (const auto& [is_sliced, group] : groups) {
    ProgramRequest request{method_.cases_before(group.back()), min_time};
    request.names.push_back(group.back());
    const auto slicing = is_sliced ? std::optional(Slicing{short_slice, true}) : std::nullopt;
    for (const auto& [side, ended] : run_to_ends(sides, request, slicing)) {
      for (const std::string& name : group) {
        readers::Repetitions own = ended.launch->figures_of(ended.run, name).repetitions;
        if (is_sliced) go_by_cpu(own, running_share_of(ended.run));
        if (own.all.empty()) continue;
        if (off_cpu(own) < cpu_tolerance) on_cpu_[name].insert(side);
        seconds[name][side] = seconds_of_an_iteration(own);
      }
    }
  }
  return seconds;
}

std::map<std::size_t, ProgramDriver::Ended> ProgramDriver::run_to_ends(
    std::vector<std::size_t> sides, const ProgramRequest& request,
    const std::optional<Slicing>& slicing) {
  launch_order_.arrange(sides, random_);
  std::map<std::size_t, Ended> all;
  std::vector<Command> commands;
  for (const std::size_t side : sides) {
    all[side].launch =
        make_launch_(sides_[side], even_launch_at(sides_, side, placement_), request);
    commands.push_back(all[side].launch->command());
  }
  const Seconds timeout = all.begin()->second.launch->timeout();
  std::vector<TimedProcess> sliced;
  if (slicing) sliced = run_in_slices(commands, timeout, random_, *slicing);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    all[sides[i]].run = slicing ? std::move(sliced[i]) : run_timed(commands[i], timeout);
    if (!all[sides[i]].run.process->ending()) lost_seconds_ += timeout.count();
  }
  return all;
}

/// One launch of each side is a round of every case.
void ProgramDriver::run_together(const std::vector<std::size_t>& sides,
                                 const std::vector<CaseJob*>& jobs) {
  const Clock::time_point start = Clock::now();
  for (const auto& [side, ended] :
       run_to_ends(sides, {}, abilities().interleaves ? std::optional(Slicing()) : std::nullopt)) {
    for (CaseJob* job : jobs) {
      if (!job->results.contains(side)) continue;
      const auto [repetitions, workload] = ended.launch->figures_of(ended.run, job->name);
      SideResult& result = job->results[side];
      result.status = repetitions.status;
      result.reason = repetitions.reason;
      result.workload = workload;
      result.turns.first = turns_of(repetitions);
    }
  }
  for (CaseJob* job : jobs) job->seconds = Seconds(Clock::now() - start).count();
}

/// The case has launches of its own, in which its repetitions are the turns.
void ProgramDriver::run_alone(std::vector<std::size_t> sides, CaseJob& job) {
  std::erase_if(sides, [&](std::size_t side) { return !job.results.contains(side); });
  Clock::time_point start = Clock::now();
  const auto known = paces_.find(job.name);
  // The engine may have given up shortening since the last job.
  if (known == paces_.end() || known->second.is_shortened != (job.length == RunLength::shortened)) {
    std::optional<Pace> pace;
    if (tries_shortening(sides, job)) pace = find_shortened_pace(sides, job.name);
    job.length = pace ? RunLength::shortened : RunLength::whole;
    if (!pace) pace = find_pace(sides, job);
    job.seconds = Seconds(Clock::now() - start).count();
    if (!pace) return;
    paces_[job.name] = *pace;
    start = Clock::now();
  }
  Pace& pace = paces_.at(job.name);
  take_round(sides, pace, job);
  const bool is_fine = std::ranges::all_of(
      sides, [&](std::size_t side) { return job.results.at(side).status == Status::measured; });
  if (is_fine && job.kind == JobKind::long_run) add_long_run(sides, pace, job);
  if (is_fine && job.kind == JobKind::profile) add_counts(sides, job);
  const double min_time = sides_.back().min_time;
  const bool is_whole_run = has_own_length(job.name) || pace.longest >= min_time;
  job.long_run_seconds = is_whole_run ? pace.whole_run : protocol::min_time_overshoot * min_time;
  job.seconds = Seconds(Clock::now() - start).count();
}

/// `request` names one case. The cases that it depends on run too, and are not read.
ProgramDriver::Launches ProgramDriver::launch(const std::vector<std::size_t>& sides,
                                              ProgramRequest request,
                                              std::optional<Seconds> slice) {
  const std::string name = request.names.front();
  std::ranges::copy(method_.cases_before(name), std::back_inserter(request.names));
  Launches all;
  for (const auto& [side, ended] :
       run_to_ends(sides, request, slice ? std::optional(Slicing{*slice, true}) : std::nullopt)) {
    all[side] = {ended.launch->figures_of(ended.run, name).repetitions, running_share_of(ended.run),
                 ended.run.ran, ended.launch->profiles()};
  }
  return all;
}

bool ProgramDriver::are_measured(const Launches& launches) {
  return std::ranges::all_of(launches, [](const auto& each) {
    return each.second.repetitions.status == Status::measured;
  });
}

/// Gives true if any side has no figures. The others then have theirs as they are.
bool ProgramDriver::record_lacks(const Launches& launches, CaseJob& job) {
  if (are_measured(launches)) return false;
  for (const auto& [side, launched] : launches) {
    SideResult& result = job.results.at(side);
    result.status = launched.repetitions.status;
    result.reason = launched.repetitions.reason;
    result.turns.first = result.turns.whole = turns_of(launched.repetitions);
  }
  return true;
}

ProgramDriver::Pace ProgramDriver::pace_of(const Launches& launches) {
  Pace pace;
  for (const auto& [side, launched] : launches) {
    std::vector<double> seconds;
    seconds.reserve(launched.repetitions.all.size());
    for (const auto& one : launched.repetitions.all) seconds.push_back(one.sample.seconds);
    pace.longest = std::max(pace.longest, stats::median(seconds));
    pace.off_cpu = std::max(pace.off_cpu, off_cpu(launched.repetitions));
    pace.counters[side] = stats::counters_in(turns_of(launched.repetitions));
  }
  return pace;
}

/// Every benchmark with the case's count is shortened, so no other may run in its launch or come to
/// have its name.
bool ProgramDriver::tries_shortening(const std::vector<std::size_t>& sides,
                                     const CaseJob& job) const {
  const std::int64_t fewer = shortened_iterations(job.name);
  const auto allows_it = [&](std::size_t side) {
    return !sides_[side].has_case(with_own_iterations(job.name, fewer)) &&
           binary::can_decode(sides_[side].executable);
  };
  return job.length == RunLength::untried && method_.may_shorten_runs &&
         job.kind == JobKind::round && fewer > 0 && sides.size() > 1 && abilities().interleaves &&
         method_.cases_before(job.name).empty() && std::ranges::all_of(sides, allows_it);
}

/// Gives nothing if the case fails with fewer iterations, or is quick enough with all of them.
std::optional<ProgramDriver::Pace> ProgramDriver::find_shortened_pace(
    const std::vector<std::size_t>& sides, const std::string& name) {
  const Launches launches = launch(sides, {.names = {name}, .is_shortened = true}, std::nullopt);
  if (!are_measured(launches)) return std::nullopt;
  Pace pace = pace_of(launches);
  const Sample slowest{shortened_iterations(name), pace.longest, {}};
  if (!is_worth_shortening(name, slowest)) return std::nullopt;
  pace.repetitions = 1;
  pace.is_shortened = true;
  pace.whole_run = seconds_of_whole_run(name, slowest);
  return pace;
}

std::optional<ProgramDriver::Pace> ProgramDriver::find_pace(const std::vector<std::size_t>& sides,
                                                            CaseJob& job) {
  int repetitions = 1;
  Launches launches = launch(sides, {{job.name}, repetition_time, repetitions}, std::nullopt);
  if (record_lacks(launches, job)) return std::nullopt;
  const auto is_quick = [](const auto& each) { return each.second.ran < Seconds(0.3); };
  if (std::ranges::all_of(launches, is_quick)) {
    repetitions = 5;
    launches = launch(sides, {{job.name}, repetition_time, repetitions}, std::nullopt);
    if (record_lacks(launches, job)) return std::nullopt;
  }
  Pace pace = pace_of(launches);
  pace.repetitions = repetitions;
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

void ProgramDriver::take_round(const std::vector<std::size_t>& sides, Pace& pace, CaseJob& job) {
  constexpr Seconds longest_slice{0.1};
  const bool by_cpu = pace.off_cpu < cpu_tolerance;
  std::optional<Seconds> slice =
      by_cpu ? short_slice : std::max(3 * short_slice, Seconds(4 * pace.longest));
  if (!abilities().interleaves || sides.size() < 2 || slice > longest_slice ||
      (!by_cpu && pace.repetitions < 3))
    slice.reset();
  ProgramRequest request{{job.name}, repetition_time, pace.repetitions, false, pace.is_shortened};
  if (own_iterations(job.name) == 1) {  // A second repetition would not be the first call.
    request.repetitions = 1;
    if (!by_cpu) slice.reset();
  }
  if (job.kind == JobKind::profile)
    request.repetitions =
        1 + static_cast<int>(pace.repetitions * std::max(1.0, job.profile_length / round_time));

  Launches launches = launch(sides, request, slice);
  for (int retries = 0;
       slice && retries < 4 && !has_own_length(job.name) &&
       std::ranges::any_of(
           launches, [](const auto& each) { return has_stopped_ramping(each.second.repetitions); });
       ++retries) {
    *slice *= 1.5;
    launches = launch(sides, request, slice);
  }
  if (record_lacks(launches, job)) return;
  for (auto& [side, launched] : launches) {
    if (slice && by_cpu) go_by_cpu(launched.repetitions, launched.running_share);
    SideResult& result = job.results.at(side);
    if (slice && !by_cpu) {
      drop_interrupted(launched.repetitions, *slice);
    } else if (own_iterations(job.name) && !pace.is_shortened &&
               !launched.repetitions.all.empty()) {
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
void ProgramDriver::add_long_run(const std::vector<std::size_t>& sides, const Pace& pace,
                                 CaseJob& job) {
  constexpr double wide_tolerance = 0.1;
  const bool is_sliced =
      abilities().interleaves && sides.size() > 1 && pace.off_cpu < wide_tolerance;
  const double slowed =
      is_sliced && !is_timed_by_cpu(job.name) ? static_cast<double>(sides.size()) : 1;
  const Launches launches = launch(sides, {{job.name}, slowed * sides_.back().min_time, 1},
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

/// On its way to a least time, Google Benchmark runs steps that it does not report. What is counted
/// therefore has a launch without one.
void ProgramDriver::add_counts(const std::vector<std::size_t>& sides, CaseJob& job) {
  if (!sides_.front().launch.rank_environment.contains("KOKKOS_TOOLS_LIBS") ||
      job.name.contains("/min_"))
    return;
  for (const auto& [side, launched] : launch(sides, {{job.name}, 0, 2, true}, std::nullopt)) {
    std::vector<protocol::RankReport>& reports = job.results.at(side).profiles;
    for (std::size_t i = 0; i < reports.size() && i < launched.profiles.size(); ++i) {
      reports[i].profile += lines_of_kind(launched.profiles[i], false);
      for (const auto& one : launched.repetitions.all)
        reports[i].counted_steps += one.sample.iterations;
    }
  }
}

}  // namespace lockstep

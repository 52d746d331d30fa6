#include "side/programs/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/local_rank.hpp"
#include "base/text.hpp"
#include "worker/profiler.hpp"

namespace lockstep {

UnlinkedLaunch::UnlinkedLaunch(LaunchSpec side, const BenchmarkOrder& order,
                               std::vector<std::string> names)
    : names_(std::move(names)) {
  std::vector<std::string> patterns(names_.size());
  std::ranges::transform(names_, patterns.begin(), pattern_for);
  std::ranges::transform(order.earlier, std::back_inserter(patterns), pattern_for);
  const fs::path folder = fs::absolute(folder_.path());
  // A time has no unit, which every release takes for seconds.
  side_ = with_benchmark_flags(
      std::move(side), {{"FILTER", join(patterns, "|")},
                        {"MIN_TIME", fmt::format("{:f}", order.min_time)},
                        {"REPETITIONS", std::to_string(order.repetitions)},
                        {"OUT", folder / fmt::format("report-{}.json", rank_id_placeholder)}});
  side_.rank_environment[worker::Profiler::folder_variable] = folder;
}

readers::Repetitions UnlinkedLaunch::read(const TimedProcess& run,
                                          const std::vector<std::string>& names) const {
  const Process& process = *run.process;
  const auto failure = [&](const std::string& what) {
    return readers::Repetitions{
        Status::failed, side_.name + " " + what + quote_last_lines(process.output(), 10), {}};
  };
  if (!process.ending())
    return failure(
        fmt::format("did not end within {:g} s; if it is slow and not stuck, raise --timeout",
                    side_.options.timeout.count()));
  if (!process.succeeded()) return failure(process.describe_end());
  // Each rank leaves a report, or an empty file if the program lets only one rank report.
  readers::Repetitions slowest;
  for (const fs::path& file : folder_entries(folder_.path())) {
    if (file.extension() != ".json" || fs::is_empty(file)) continue;
    try {
      readers::Repetitions own = readers::read_repetitions(read_file(file).value_or(""), names);
      if (own.status > Status::measured) return own;
      if (seconds_of_an_iteration(own) > seconds_of_an_iteration(slowest)) slowest = std::move(own);
    } catch (const Error& error) {
      return failure(std::string("ran, but ") + error.what());
    }
  }
  return slowest.status == Status::absent ? failure("did not run this case") : slowest;
}

std::vector<std::string> UnlinkedLaunch::profiles() const {
  std::vector<std::string> texts;
  for (const fs::path& file : folder_entries(folder_.path())) {
    if (file.extension() == worker::Profiler::extension)
      texts.push_back(read_file(file).value_or(""));
  }
  return texts;
}

LaunchSpec with_benchmark_flags(LaunchSpec side, const Properties& flags) {
  Properties all = flags;
  all.insert({{"LIST_TESTS", "false"},
              {"DRY_RUN", "false"},
              {"MIN_WARMUP_TIME", "0"},
              {"OUT", ""},
              {"OUT_FORMAT", "json"},
              {"REPORT_AGGREGATES_ONLY", "false"}});
  for (const auto& [name, value] : all) side.rank_environment["BENCHMARK_" + name] = value;
  return side;
}

std::map<std::string, double> seconds_in_one_launch(const LaunchSpec& side,
                                                    const std::vector<std::string>& names) {
  constexpr double min_time = 0.005;
  const UnlinkedLaunch launch(side, {"", min_time, 1}, names);
  const TimedProcess run = run_timed(launch.command(), side.options.timeout * names.size());
  std::map<std::string, double> seconds;
  for (const std::string& name : names) {
    const readers::Repetitions own = launch.read(run, {name});
    if (own.status == Status::measured) seconds[name] = seconds_of_an_iteration(own);
  }
  return seconds;
}

}  // namespace lockstep

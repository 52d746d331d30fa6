#include "worker/benchmark_runner.hpp"

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "base/text.hpp"
#include "worker/registry.hpp"

namespace lockstep::worker {
namespace {

constexpr int release = LOCKSTEP_BENCHMARK_RELEASE;  // 107 is 1.7.
constexpr int patch = LOCKSTEP_BENCHMARK_PATCH;
[[maybe_unused]] constexpr std::string_view skip_prefix = "skipped: ";  // 1.7 knows only errors.

using Run = benchmark::BenchmarkReporter::Run;

/// This is the only public way to set a flag. Flags that are not named keep their values.
void set_flags(std::vector<std::string> flags) {
  static std::string program = "worker";  // Google Benchmark keeps this pointer.
  std::vector<char*> argv = {program.data()};
  for (std::string& flag : flags) argv.push_back(flag.data());
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

/// Up to 1.7, an error before the loop was the only way to say that a benchmark cannot run here.
BenchmarkRun error_in(const Run& run, const std::string& message) {
  const bool may_be_skip =
      run.iterations == 0 && !registry().any_failed && registry().ranks.size == 1;
  if (may_be_skip) return {Status::skipped, no_result(message), {}};
  return {Status::failed, message, {}};
}

/// Undoes the division by which Google Benchmark has made rates of the case's own counts.
CounterValues work_in(const Run& run) {
  double seconds =
      is_timed_by_cpu(run.run_name.str()) ? run.cpu_accumulated_time : run.real_accumulated_time;
  if (release > 109 || (release == 109 && patch >= 5)) seconds /= static_cast<double>(run.threads);
  CounterValues work;
  for (const std::string unit : {"item", "byte"}) {
    const auto rate = run.counters.find(unit + "s_per_second");
    const double count = rate == run.counters.end() ? 0 : rate->second.value * seconds;
    if (std::isfinite(count) && count > 0) work[unit] = count;
  }
  return work;
}

BenchmarkRun outcome(const Run& run) {
#if LOCKSTEP_BENCHMARK_RELEASE >= 108
  if (run.skipped == benchmark::internal::SkippedWithError) {
    return error_in(run, run.skip_message);
  }
  if (run.skipped == benchmark::internal::SkippedWithMessage) {
    return {Status::skipped, run.skip_message, {}};
  }
#else
  if (run.error_occurred && run.error_message.starts_with(skip_prefix)) {
    return {Status::skipped, run.error_message.substr(skip_prefix.size()), {}};
  }
  if (run.error_occurred) return error_in(run, run.error_message);
#endif
  // Real time is the threads' mean up to 1.8, and their sum from 1.9.
  const double threads = release >= 109 ? static_cast<double>(run.threads) : 1;
  Sample sample{run.iterations, run.real_accumulated_time / threads, {}};
  for (const auto& [name, counter] : run.counters) {
    if (std::isfinite(counter.value)) sample.counters[name] = counter.value;
  }
  sample.work = work_in(run);
  return {Status::measured,         {},          sample,
          run.cpu_accumulated_time, run.threads, std::max<std::int64_t>(run.repetitions, 1)};
}

/// Google Benchmark lists a name in one write and its line break in the next, so a name that has a
/// line break of its own stays whole.
class NameList : public std::streambuf {
 public:
  std::vector<std::string> names;

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    const std::string_view written(text, static_cast<std::size_t>(size));
    if (written != "\n") names.emplace_back(written);
    return size;
  }

  int_type overflow(int_type character) override { return character; }
};

class Collector : public benchmark::BenchmarkReporter {
 public:
  /// `iterations` are those of each thread in each repetition, or 0 if they are not known.
  explicit Collector(std::int64_t iterations = 0) : iterations_(iterations) {
    SetOutputStream(&ignored_);
    SetErrorStream(&ignored_);
  }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      // A benchmark may report nothing but aggregates. Their mean then stands in.
      const bool stands_in = run.aggregate_name == "mean" && total_.sample.iterations == 0;
      if (total_.status != Status::measured || (run.run_type != Run::RT_Iteration && !stands_in)) {
        continue;
      }
      BenchmarkRun next = outcome(stands_in ? as_sum(run) : run);
      for (const auto& [unit, count] : total_.sample.work) next.sample.work[unit] += count;
      next.sample.iterations += total_.sample.iterations;
      next.sample.seconds += total_.sample.seconds;
      next.cpu_seconds += total_.cpu_seconds;
      total_ = next;
    }
  }

  const BenchmarkRun& total() const { return total_; }

 private:
  /// A mean has the time of one iteration, and counts the repetitions as its iterations.
  Run as_sum(Run mean) const {
    mean.repetitions = mean.iterations;
    const std::int64_t factor = std::max<std::int64_t>(iterations_, 1) * mean.threads;
    mean.iterations *= factor;
    mean.real_accumulated_time *= static_cast<double>(factor);
    mean.cpu_accumulated_time *= static_cast<double>(factor);
    return mean;
  }

  std::int64_t iterations_;
  std::ostringstream ignored_;
  BenchmarkRun total_;
};

}  // namespace

std::vector<std::string> list_benchmarks(const std::string& filter) {
  // BENCHMARK_* variables in the environment must not reach the turns either.
  set_flags({"--benchmark_list_tests=true", "--benchmark_out=", "--benchmark_repetitions=1",
             "--benchmark_min_warmup_time=0", "--benchmark_dry_run=false"});
  NameList list;
  std::ostream stream(&list);
  Collector collector;
  collector.SetOutputStream(&stream);
  // Google Benchmark takes quadratic time over its own pattern for all cases.
  const bool is_all = filter.empty() || filter == "all" || filter == ".";
  benchmark::RunSpecifiedBenchmarks(&collector, is_all ? "(.)" : filter);
  set_flags({"--benchmark_list_tests=false"});
  return list.names;
}

std::string own_filter() {
  const std::string filter = benchmark::GetBenchmarkFilter();
  return filter == environment_value("BENCHMARK_FILTER") ? "" : filter;
}

bool can_count_iterations() {
  return release >= 108;
}

bool obeys_count(const std::string& name) {
  return can_count_iterations() && !own_iterations(name);
}

std::string min_time_flag(double seconds) {
  return "--benchmark_min_time=" + std::to_string(seconds) + (can_count_iterations() ? "s" : "");
}

BenchmarkRun run_benchmark(const std::string& name, std::int64_t iterations, double min_time) {
  if (!can_count_iterations()) iterations = 0;
  set_flags({iterations > 0 ? "--benchmark_min_time=" + std::to_string(iterations) + "x"
                            : min_time_flag(min_time)});
  Collector collector(own_iterations(name) ? std::llround(*own_iterations(name)) : iterations);
  benchmark::RunSpecifiedBenchmarks(&collector, pattern_for(name));
  BenchmarkRun run = collector.total();
  if (run.status == Status::measured) run.sample.iterations /= run.iterations_per_step();
  return run;
}

void run_benchmarks_silently() {
  set_flags({"--benchmark_out="});
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
}

void finish_benchmark(benchmark::State& state, const std::string& name) {
  constexpr benchmark::IterationCount max_that_it_runs = 1'000'000'000'000;
  // The case may go on to multiply its items by this, so it is large only where it has to be.
  const bool would_run_again =
      has_own_warm_up(name) || (!can_count_iterations() && own_min_time(name));
  while (state.KeepRunningBatch(would_run_again ? max_that_it_runs : state.max_iterations))
    state.SetIterationTime(1);  // With no time, its rates could not be turned back into counts.
}

void skip_benchmark(benchmark::State& state, const std::string& reason) {
#if LOCKSTEP_BENCHMARK_RELEASE >= 108
  state.SkipWithMessage(reason);
#else
  state.SkipWithError((std::string(skip_prefix) + reason).c_str());
#endif
}

}  // namespace lockstep::worker

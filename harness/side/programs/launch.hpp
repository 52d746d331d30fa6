#pragma once

#include <string>
#include <vector>

#include "base/process/time_slices.hpp"
#include "formats/repetitions.hpp"
#include "side/launch_spec.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// What Google Benchmark is asked for.
struct BenchmarkOrder {
  std::string name;
  double min_time = 0;
  int repetitions = 1;
  std::vector<std::string> earlier{};  ///< These cases run too, and are not read.
};

/// One launch of one case of a program that knows nothing of Lockstep. Google Benchmark takes its
/// flags from the environment too, which leaves the program its own arguments.
class UnlinkedLaunch {
 public:
  /// `names` are those that the case may go by.
  UnlinkedLaunch(LaunchSpec side, const BenchmarkOrder& order, std::vector<std::string> names);

  Command command() const { return command_for(side_); }

  /// With the status `failed` if the launch did.
  readers::Repetitions read(const TimedProcess& run) const { return read(run, names_); }
  readers::Repetitions read(const TimedProcess& run, const std::vector<std::string>& names) const;

  /// What the profiler left, if it was loaded: a text for each process.
  std::vector<std::string> profiles() const;

 private:
  LaunchSpec side_;
  std::vector<std::string> names_;
  TempDir folder_;
};

/// The side with these of Google Benchmark's flags, such as {"FILTER", "sum"}, and no others.
LaunchSpec with_benchmark_flags(LaunchSpec side, const Properties& flags);

/// Runs the cases briefly, all in one launch. Gives the seconds of an iteration of each that ran.
std::map<std::string, double> seconds_in_one_launch(const LaunchSpec& side,
                                                    const std::vector<std::string>& names);

}  // namespace lockstep

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/note.hpp"
#include "model/ranks.hpp"
#include "model/resources.hpp"
#include "model/samples.hpp"

namespace lockstep {

/// This says what giving turns cost the harness itself.
struct Overhead {
  std::int64_t turns = 0;
  std::int64_t messages = 0;  ///< They count what was sent and received, as are the bytes.
  std::int64_t bytes = 0;
  double cpu_seconds = 0;
  double launch_seconds = 0;  ///< They go to starting and ending the sides.
  double timed_seconds = 0;  ///< They lie within the turns' clocks. All other time buys no samples.

  void operator+=(const Overhead& more) {
    turns += more.turns;
    messages += more.messages;
    bytes += more.bytes;
    cpu_seconds += more.cpu_seconds;
    launch_seconds += more.launch_seconds;
    timed_seconds += more.timed_seconds;
  }
};

/// This holds what one side did with one case.
struct CaseRun {
  std::string name;
  SideSeries series{};
  Cost cost{};                    ///< It is over all its rounds, or all its repeats.
  std::vector<double> repeats{};  ///< The cost in each separate run. A measurement is one.
  double rounding_error = 0;      ///< This is the sd of the log that more repeats would not lessen.
  /// This is the relative sd of repetitions within one run, or 0 if it is not known.
  double spread = 0;
  /// One run's figure was taken over this time, which is 0 if it is not known.
  double timed_seconds = 0;
  Schedule schedule{};
  std::optional<KernelResources> kernel{};  ///< This is the one that its attribute "kernel" names.

  bool is_measured() const { return series.status == Status::measured; }
};

struct RankedCase {
  std::size_t row;        ///< This is its place in the run's cases.
  double cost_ratio = 1;  ///< This is over the best one's cost.
  bool tied_for_best = false;
};

/// This holds the launch configurations of one workload, the fastest first.
struct Ranking {
  std::string workload;
  std::vector<RankedCase> ranked;
};

enum class Source { workers, commands, files };

/// This holds what reports and profiles need to know of the figures from one source.
struct SourceTraits {
  const char* noun;       ///< Reports call one side of it this.
  bool is_measured_here;  ///< Lockstep has run it, and has not only read its figures.
  bool
      runs_cases_together;  ///< One launch gives all its cases, so they share their time and cause.
  bool tells_its_build;     ///< Its fingerprint has its shape, its compiler and its libraries.
};

const SourceTraits& traits_of(Source source);

/// The figures of one side, wherever they come from: a measurement, a result file, a baseline, a
/// history or a bisect. One that only knows its GPU kernels has no cases.
struct Run {
  std::string name{};  ///< This says what reports call the side.
  Source source = Source::workers;
  Fingerprint fingerprint{};
  std::vector<CaseRun> cases{};
  Notes notes{};
  Resources resources{};
  Traffic traffic{};
  bool is_profile = false;  ///< Its cases are a total and its parts, and the parts may come and go.

  // Only a measurement has the rest.
  std::vector<Ranking> rankings{};
  Hosts hosts{};
  std::string executable{};
  std::vector<std::int64_t> peak_bytes{};  ///< They go by rank.
  std::string last_words{};                ///< They are those of a command, quoted.
  bool alternated = false;                 ///< Some case ran in whole launches, not in lock step.
  double seconds = 0;
  Overhead overhead{};

  /// The result is null if it has none.
  const CaseRun* find(const std::string& case_name) const;

  std::vector<std::string> case_names() const;
};

/// Says whether a case of a profile is one of its parts, and not some other program's in the same
/// file.
bool is_part_of_profile(std::string_view case_name);

Run run_of_kernels(std::string name, Resources resources);

ExitCode exit_code(const Run& run);

std::string_view to_string(Source source);

}  // namespace lockstep

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "model/explanation.hpp"
#include "model/resources.hpp"
#include "model/samples.hpp"

namespace lockstep {

/// The worst comes first. A run's verdict is the first that any of its cases has.
enum class Verdict { failed, slower, undecided, faster, same, new_case, skipped };

/// It says whether the old figure was measured beside the new one, or read from a baseline; or
/// whether both come from the compiler, which users know as "static".
enum class Basis { live, stored, compiled };

/// New cost over old cost, with its 95% interval. Above 1 is worse.
struct CostRatio {
  double estimate = 1;
  std::optional<double> low;
  std::optional<double> high;
};

/// The longest run of steps that was timed as a whole, on the new side.
struct LongRunSize {
  double seconds = 0;
  std::int64_t iterations = 0;
  std::size_t launches = 0;  ///< So many launches ran a long run.
};

/// This is a figure that is judged in place of a time.
struct Quantity {
  static constexpr const char* share_of_bytes = "share_of_bytes";
  static constexpr const char* peak_memory = "peak_memory";

  std::string metric;
  std::string unit;
  std::optional<double> before;
  std::optional<double> after;
};

/// This is the verdict on one thing: a case's time, a GPU kernel, a network adapter or a rank's
/// memory.
struct Finding {
  std::string name;
  Verdict verdict = Verdict::undecided;
  Basis basis = Basis::live;
  bool gates = true;  ///< It is false for a remark, which leaves the run's verdict alone.
  std::string reason;
  bool is_unchanged = false;  ///< Both sides run the same code and data, so it has no figures.
  std::vector<std::string> changed;  ///< It runs these, which differ between the sides.
  std::optional<Quantity> quantity;  ///< Only a finding on a case's time has none.
  double threshold = 0;
  std::optional<double> ceiling;  ///< An undecided case must be known to lie below this fraction.
  std::optional<double> at_most;  ///< The cost ratio of total time is below this, at 95%.
  std::optional<double> old_seconds;
  std::optional<double> new_seconds;
  std::optional<CostRatio> ratio;
  /// It holds nothing unless the code's placement was varied.
  std::optional<double> as_built_ratio;
  /// It is "item" or "byte" if their count changed. The ratio is then for one.
  std::string work_unit;
  std::optional<LongRunSize> long_run;
  std::vector<std::string> remarks;  ///< This says what the ratio alone does not tell.
  std::optional<double> seconds_to_settle;
  Phases old_phases;
  Phases new_phases;
  CounterValues old_counters;
  CounterValues new_counters;
  SideSeries old_side;
  SideSeries new_side;
  /// With a compiled basis, these stand in place of the times.
  std::optional<KernelResources> old_kernel;
  std::optional<KernelResources> new_kernel;
  Explanation explanation;
  std::vector<std::string> earlier_cases;  ///< It was measured after these, as it depends on them.
};

/// A kernel is shown by its spills if they changed, and otherwise by its registers.
Quantity quantity_of(const std::optional<KernelResources>& before,
                     const std::optional<KernelResources>& after);

/// Gives the side that says how the row's figures are to be shown.
inline const SideSeries& shown_side(const Finding& row) {
  return row.new_side.status == Status::measured ? row.new_side : row.old_side;
}

/// Says whether it counts and is undecided, although its whole interval lies past its threshold.
bool is_likely_slower(const Finding& row);

/// Says whether it counts and is undecided, and a slowdown as large as its ceiling is not ruled
/// out.
bool is_unverified(const Finding& row);

/// Says whether it is either of those. Then no flag makes its run pass.
bool fails_undecided(const Finding& row);

void sort_worst_first(std::vector<Finding>& cases);
ExitCode exit_code(Verdict verdict);

std::string_view to_string(Verdict verdict);
std::string_view to_string(Basis basis);
std::string_view to_string(Status status);

/// Gives "+3.8%", or "x120" where a percentage would be hard to read.
std::string format_change(double ratio);

/// The text is empty if there is no ratio.
std::string format_change(const std::optional<CostRatio>& ratio);

}  // namespace lockstep

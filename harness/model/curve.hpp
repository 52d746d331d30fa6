#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace lockstep {

/// This is cases that differ only in size.
struct Sweep {
  struct Point {
    std::int64_t size;
    std::string name;
  };

  std::string name;  ///< It is the cases' own, without the size: "mpi/latency".
  /// This is what the size is called there, such as "bytes", or nothing for a bare number.
  std::string key;
  std::vector<Point> points;  ///< The smallest comes first.
};

/// The size in a name is its part bytes:N or size:N, or else its first number that is not one of
/// Google Benchmark's own, such as threads:N. Sweeps come in the order of their first names.
std::vector<Sweep> sweeps_in(const std::vector<std::string>& names, std::size_t fewest_points = 3);

/// Gives "128 KiB" for bytes; otherwise "atoms:4096", or a bare number.
std::string format_size(const std::string& key, std::int64_t size);

/// Gives "up to 128 KiB", "from 256 KiB", "at 4 KiB", "from 1 B to 8 B" or "at every size".
std::string describe_sizes(const Sweep& sweep, std::int64_t from, std::int64_t to);

/// Sizes over which a slowdown adds about the same time to each iteration.
struct FixedCost {
  std::int64_t to = 0;  ///< It holds from the start of its range.
  double seconds = 0;
};

/// Sizes over which it adds time in proportion to the size.
struct LostRate {
  std::int64_t from = 0;  ///< It holds to the end of its range.
  double old_rate = 0;    ///< This is the size a second, at that end.
  double new_rate = 0;
};

/// This holds neighbouring sizes with one verdict.
struct SizeRange {
  std::int64_t from = 0;
  std::int64_t to = 0;
  Verdict verdict = Verdict::undecided;
  std::optional<double> least_ratio{};
  std::optional<double> most_ratio{};
  std::optional<FixedCost> fixed_cost{};
  std::optional<LostRate> lost_rate{};
};

/// This is the sizes between which one side stops being the faster, and the other starts.
struct Crossover {
  std::int64_t below;
  std::int64_t above;
};

/// This is a sweep, judged.
struct Curve {
  Sweep sweep;
  Basis basis = Basis::live;
  std::string iteration;  ///< This says what the cases call one, such as "message".
  std::vector<SizeRange> ranges{};
  std::vector<Crossover> crossovers{};
};

/// Gives the case's own unit, or the one that its attribute "unit" asks for, or else iterations a
/// second.
Unit shown_unit(const std::string& name, const Workload& workload);

/// Gives an iteration's time in the case's own unit, or the one that its attribute "unit" asks for:
/// us, MB/s or messages/s. It gives nothing for any other.
std::optional<double> in_own_unit(const std::string& name, const SideSeries& series,
                                  std::optional<double> seconds);

}  // namespace lockstep

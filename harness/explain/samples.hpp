#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/symbols.hpp"
#include "side/kernel_times.hpp"

namespace lockstep::explain {

/// This is the time for which one thread was found in one place.
struct StackSample {
  int thread = 0;
  double seconds = 0;
  CodePlace place;
  CodePlace caller;
  std::string call;   ///< It is "mpi/MPI_Wait" or "heap/", if it was within one; or "profiler/".
  std::string label;  ///< It is "kernel/LABEL", "copy/" or "fence/", if Kokkos told.
};

struct RankProfile {
  int rank = 0;
  double counted_steps = 0;  ///< Its tallies are of so many steps.
  Tallies tallies{};
  std::vector<StackSample> samples{};
};

/// This is one side in one launch.
struct LaunchProfile {
  double typical = 0;  ///< This is the seconds of a step, as in Cost.
  double mean = 0;
  std::vector<RankProfile> ranks{};
};

/// The old side comes first, and then the new.
template <class T>
using Pair = std::array<T, 2>;

struct Profiles {
  /// Kokkos's hooks slow a short kernel several times over. So only this launch has them, and tells
  /// what Kokkos does and which code belongs to which label.
  Pair<LaunchProfile> labelled;
  std::vector<Pair<LaunchProfile>> launches{};  ///< Launch i has placement i % placements.
  int placements = 1;
  bool by_label =
      false;  ///< All have the hooks, which alone can time a GPU's kernels or a whole program's.
};

/// Reads it from what the profiler library wrote.
RankProfile read_profile(int rank, double counted_steps, const std::string& text);

/// Gives them for a step, as the mean over the ranks. It gives nothing if no steps were counted.
std::optional<Tallies> tallies_a_step(const LaunchProfile& launch);

}  // namespace lockstep::explain

#pragma once

#include <functional>
#include <lockstep/measure.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/build_config.hpp"
#include "common/kokkos.hpp"

namespace lockstep::kernels {

using Attributes = decltype(MeasureOptions::attributes);

/// How a GPU kernel is launched. Zero leaves the choice to Kokkos.
struct LaunchConfig {
  unsigned max_threads = 0;
  unsigned min_blocks = 0;
  int occupancy = 0;  ///< Percent.
};

/// "bounds:default", "bounds:256x3/occupancy:50"
std::string to_string(const LaunchConfig& config);

/// The list in the presets.
std::vector<LaunchConfig> configured_launches();

/// Registers `name`/bounds:... for each launch configuration; on a back end where they
/// change nothing, for the default alone. If LOCKSTEP_GPU_LAUNCH names one, there is only
/// `name`/bounds:chosen, so that two sides can differ in it and still have the same cases.
void add_cases(const std::string& name,
               const std::function<void(benchmark::State&, const LaunchConfig&)>& body,
               Size size = Size::normal);

/// For lockstep::measure: one iteration is a timestep, and the clock waits for the device.
MeasureOptions timestep_options(PhaseClock& phases, Attributes attributes);

/// Launch bounds are compiled in, so a configuration picks from a list of types.
template <class... Bounds>
struct BoundsList {};
using ConfiguredBounds = BoundsList<LOCKSTEP_CONFIGURED_BOUNDS>;
using CompiledBounds = std::conditional_t<device_takes_launch_bounds, ConfiguredBounds,
                                          BoundsList<Kokkos::LaunchBounds<0, 0>>>;

/// Calls `use` with the range policy over [0, count) that `config` describes.
template <class Use, class Bounds, class... Others>
void with_policy(BoundsList<Bounds, Others...> /*candidates*/, const LaunchConfig& config,
                 int count, const Use& use) {
  if (config.max_threads == Bounds::maxTperB && config.min_blocks == Bounds::minBperSM) {
    // The default names no bounds at all, so that it gets whatever Kokkos imposes.
    using Policy = std::conditional_t<Bounds::maxTperB == 0, Range,
                                      Kokkos::RangePolicy<Device, Kokkos::IndexType<int>, Bounds>>;
    namespace experimental = Kokkos::Experimental;
    if (config.occupancy == 0) {
      use(Policy(0, count));
    } else if constexpr (!device_is_hip) {  // There, it would compile each kernel twice for
                                            // nothing.
      use(experimental::prefer(Policy(0, count), experimental::DesiredOccupancy(config.occupancy)));
    } else {
      throw Skip("only Kokkos's CUDA back end acts on DesiredOccupancy");
    }
  } else if constexpr (sizeof...(Others) > 0) {
    with_policy(BoundsList<Others...>(), config, count, use);
  } else {
    throw std::invalid_argument(to_string(config) + " is not compiled in");
  }
}

/// A parallel_for under a launch configuration.
template <class Functor>
void launch(const std::string& label, const LaunchConfig& config, int count,
            const Functor& functor) {
  with_policy(CompiledBounds(), config, count,
              [&](const auto& policy) { Kokkos::parallel_for(label, policy, functor); });
}

/// Waits for the device, and books the time since the last lap to `phase`.
inline void lap(PhaseClock& clock, std::string_view phase) {
  Kokkos::fence();
  clock.lap(phase);
}

}  // namespace lockstep::kernels

#include "common/launch.hpp"

#include <cstdlib>

namespace lockstep::kernels {
namespace {

/// The configuration that `entry` names, in the words of LOCKSTEP_LAUNCH_CONFIGS.
LaunchConfig chosen_launch(std::string entry) {
  if (entry == "default") return {};
  if (!device_takes_launch_bounds)
    throw Skip("launch configurations change nothing on this back end");
  if (const std::size_t at = entry.find('@'); at != std::string::npos) {
    entry.replace(at, 1, "/occupancy:");
  }
  for (const LaunchConfig& config : configured_launches()) {
    if (to_string(config) == "bounds:" + entry) return config;
  }
  throw std::invalid_argument("LOCKSTEP_GPU_LAUNCH asks for " + entry +
                              ", which is not in this build's LOCKSTEP_LAUNCH_CONFIGS");
}

}  // namespace

std::string to_string(const LaunchConfig& config) {
  std::string name = "bounds:default";
  if (config.max_threads > 0) {
    name = "bounds:" + std::to_string(config.max_threads) + "x" + std::to_string(config.min_blocks);
  }
  if (config.occupancy > 0) name += "/occupancy:" + std::to_string(config.occupancy);
  return name;
}

std::vector<LaunchConfig> configured_launches() {
  return {LOCKSTEP_CONFIGURED_LAUNCHES};
}

void add_cases(const std::string& name,
               const std::function<void(benchmark::State&, const LaunchConfig&)>& body, Size size) {
  if (const char* entry = std::getenv("LOCKSTEP_GPU_LAUNCH"); entry != nullptr && *entry != '\0') {
    add_case(
        name + "/bounds:chosen",
        [body, entry](benchmark::State& state) { body(state, chosen_launch(entry)); }, size);
    return;
  }
  const std::vector<LaunchConfig> configs =
      device_takes_launch_bounds ? configured_launches() : std::vector<LaunchConfig>(1);
  for (const LaunchConfig& config : configs) {
    add_case(
        name + "/" + to_string(config),
        [body, config](benchmark::State& state) { body(state, config); }, size);
  }
}

MeasureOptions timestep_options(PhaseClock& phases, Attributes attributes) {
  MeasureOptions options;
  options.synchronize = [] { Kokkos::fence(); };
  options.phases = &phases;
  options.attributes = std::move(attributes);
  options.attributes["iteration"] = "timestep";
  return options;
}

}  // namespace lockstep::kernels

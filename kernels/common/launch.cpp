#include "common/launch.hpp"

namespace lockstep::kernels {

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
  const std::vector<LaunchConfig> configs =
      device_is_host ? std::vector<LaunchConfig>(1) : configured_launches();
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

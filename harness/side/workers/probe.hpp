#pragma once

#include <optional>

#include "side/side.hpp"

namespace lockstep {

/// See SideKind::probe.
std::optional<Side> probe_worker(const LaunchSpec& side, std::optional<Error>& refusal);

/// Says that a side cannot run, as its GPU is missing or its driver is broken.
Error lack_of_gpu(const LaunchSpec& side, const Device& device, const MissingGpu& missing);

}  // namespace lockstep

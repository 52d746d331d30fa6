#pragma once

#include <array>
#include <vector>

#include "base/files.hpp"
#include "model/resources.hpp"

namespace lockstep::resources {

/// Gives one for each vendor. It gives the kernels that it knows in a program and its libraries, of
/// which `files` has the program first. It throws if there is code whose figures cannot be had.
Resources read_cuda_resources(const std::vector<fs::path>& files);
Resources read_hip_resources(const std::vector<fs::path>& files);

inline constexpr std::array readers = {read_cuda_resources, read_hip_resources};

}  // namespace lockstep::resources

#pragma once

#include <vector>

#include "model/comparison.hpp"

namespace lockstep::resources {

/// Gives a row with a static basis for each kernel of either side, the worst first.
///
/// Spills and a cap that the source did not ask for are slower. Other changes cost time in some
/// kernels and not in others, so they count only past a limit that the user set.
std::vector<Finding> judge(const std::vector<KernelResources>& old_kernels,
                           const std::vector<KernelResources>& new_kernels,
                           const ResourceLimits& limits);

/// Adds those rows to a comparison that was timed, if both sides have kernels. They can fail it,
/// but never pass it.
void add_to_timed(Comparison& comparison, const Resources& before, const Resources& after,
                  const ResourceLimits& limits);

/// Gives the name as it would be if the policy asked for no bounds.
std::string without_bounds(std::string kernel_name);

}  // namespace lockstep::resources

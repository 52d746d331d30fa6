#pragma once

#include <functional>
#include <string>
#include <vector>

/// Which of Lockstep's kernels a filter needs. `listing` is the content of kernels/cases.txt. An
/// empty answer stands for all of them, as in LOCKSTEP_KERNELS.
namespace lockstep {

/// For a filter on the names of cases.
std::vector<std::string> kernels_for_cases(const std::string& listing, const std::string& filter,
                                           const std::function<bool(const std::string&)>& selects);

/// For a filter on the names of GPU kernels, which only the compiler knows. Each of its
/// alternatives must name a folder, as TersoffForce does.
std::vector<std::string> kernels_for_resources(const std::string& listing,
                                               const std::string& filter);

}  // namespace lockstep

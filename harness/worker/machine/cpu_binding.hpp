#pragma once

#include <string>
#include <vector>

namespace lockstep {

std::string host_name();

/// Equal for two processes exactly when they share a loopback interface.
std::string loopback_identity();

/// The CPUs that any thread of this process may run on.
std::vector<int> allowed_cpus();

}  // namespace lockstep

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace lockstep {

std::string host_name();

/// It is equal for two processes exactly when they share a loopback interface.
std::string loopback_identity();

/// Gives the CPUs that any thread of this process may run on.
std::vector<int> allowed_cpus();

/// Gives the part of a CPU that a busy thread gets now, with one on each CPU that this process may
/// use: 1 on an idle machine. It takes a third of a second.
double available_cpu_share();

/// Gives the most memory that has been resident at once, or 0 if the kernel does not tell.
std::int64_t peak_resident_bytes();

/// Gives a digest of each of these variables that the process was started with. What its libraries
/// have set since does not count, and no secret leaves it.
Properties digests_of_settings(const std::vector<std::string>& names);

}  // namespace lockstep

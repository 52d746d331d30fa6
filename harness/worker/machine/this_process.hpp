#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/properties.hpp"

namespace lockstep {

/// The most memory that has been resident at once; 0 if the kernel does not tell.
std::int64_t peak_resident_bytes();

/// A digest of each of these variables that the process was started with. What its libraries have
/// set since does not count, and no secret leaves it.
Properties digests_of_settings(const std::vector<std::string>& names);

}  // namespace lockstep

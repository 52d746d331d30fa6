#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "base/properties.hpp"

/// The harness's end of preload/kernel_timer.cpp.
namespace lockstep {

/// Makes any Kokkos program load the library, and leave its times in `folder`.
Environment kernel_timer_settings(const fs::path& folder);

/// Seconds for each kernel/LABEL and region/LABEL, on the process where it took longest. Throws
/// unless the library was loaded, and every process that loaded it finished its report.
std::map<std::string, double> read_kernel_times(const fs::path& folder);

}  // namespace lockstep

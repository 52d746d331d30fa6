#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

/// This is the harness's end of preload/kernel_timer.cpp.
namespace lockstep {

struct Tally {
  double seconds = 0;
  double count = 0;
  double bytes = 0;
};

using Tallies = std::map<std::string, Tally>;  ///< They go by names such as kernel/LABEL and copy/.

/// Makes any Kokkos program load the library, and leave its totals in `folder` unless that is
/// empty.
Environment kernel_timer_settings(const fs::path& folder);

/// Gives a name as the library writes it, with a mangled label made readable.
std::string readable_name(const std::string& name);

void add_tally(Tallies& tallies, const std::string& line);

/// Gives them for each process. Throws unless the library was loaded, and every process that loaded
/// it finished its report.
std::vector<Tallies> read_tallies(const fs::path& folder);

/// Gives the seconds for each kernel/LABEL and region/LABEL, on the process where it took longest.
std::map<std::string, double> read_kernel_times(const fs::path& folder);

}  // namespace lockstep

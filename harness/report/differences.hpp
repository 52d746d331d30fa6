#pragma once

#include <string>
#include <vector>

#include "model/fingerprint.hpp"

namespace lockstep::report {

/// Gives "FI_X went from 1 to 2; libmpi.so changed", the most telling first. The result is empty if
/// there are none.
std::string describe_differences(std::vector<Difference> changes);

}  // namespace lockstep::report

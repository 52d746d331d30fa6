#pragma once

#include <string>
#include <vector>

#include "measure/probe.hpp"

namespace lockstep {

/// The cases of any side that the settings select, in the sides' order. Throws if there are none.
std::vector<std::string> select_cases(const std::vector<ProbedSide>& sides,
                                      const Settings& settings);

/// Whether a case name passes --filter, and the rules' exclusions.
std::function<bool(const std::string&)> name_filter(const Settings& settings);

/// Whether --management-network names an adapter. Empty if that flag was not given.
std::function<bool(const std::string&)> management_filter(const Settings& settings);

}  // namespace lockstep

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/footprint.hpp"

/// The cache has a folder of footprints for each way to start a program, which `key` names. In it
/// is a file for each start-up that the program has had.
namespace lockstep {

/// Gives the most recently used set that `suits` accepts.
std::optional<FootprintSet> find_footprints(const std::string& key,
                                            const std::function<bool(const FootprintSet&)>& suits);

/// Keeps only the newest few sets, and of each case its newest few footprints. It does nothing if
/// the cache cannot be written.
void save_footprints(const std::string& key, const FootprintSet& set);

}  // namespace lockstep

#pragma once

#include <sys/types.h>

#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// The entries of a folder under /proc that are numbers.
std::vector<int> numbered_entries(const fs::path& folder);

/// Parents come before their children.
std::vector<pid_t> descendants_of(pid_t ancestor);

}  // namespace lockstep

#pragma once

#include <string>
#include <vector>

#include "base/process/process.hpp"

namespace lockstep {

/// How an environment differs from this process's.
struct EnvironmentChange {
  Properties set;
  std::vector<std::string> unset;
  std::vector<std::string> modules;  ///< Those that made it.

  /// A variable's value after the change; empty if it is not set.
  std::string value(const std::string& name) const;
};

/// What `module load` does, with Lmod or Environment Modules. Throws, with their words, if it
/// fails.
EnvironmentChange load_modules(const std::vector<std::string>& modules);

}  // namespace lockstep

#pragma once

#include <string>
#include <vector>

#include "base/process/process.hpp"

namespace lockstep {

/// This is how an environment differs from this process's.
struct EnvironmentChange {
  Properties set;
  std::vector<std::string> unset;
  std::vector<std::string> modules;  ///< These modules made it.

  /// Gives a variable's value after the change, or nothing if it is not set.
  std::string value(const std::string& name) const;
};

/// Says what `module load` does, with Lmod or Environment Modules. Throws, with their words, if it
/// fails.
EnvironmentChange load_modules(const std::vector<std::string>& modules);

}  // namespace lockstep

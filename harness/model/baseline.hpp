#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace lockstep {

/// This says how to build a worker from a checkout: by `command` if there is one, else with CMake.
/// Values may hold {checkout} and {home}.
struct Recipe {
  std::string command;
  std::string worker;      ///< It is relative to the checkout, or to CMake's build folder.
  std::string source_dir;  ///< This is the folder of the CMake project, relative to the checkout.
  Properties cmake_options;

  bool empty() const { return worker.empty() && command.empty(); }
  bool operator==(const Recipe&) const = default;
};

/// This holds what a side was made of and ran with, beyond its commit and recipe.
struct SideIdentity {
  /// These are the settings of --env. Values may hold {checkout} and {home}, or be withheld.
  Environment settings;
  /// These are digests of what it was built from; see build/dependencies.hpp.
  Properties dependencies;
  Properties files;  ///< These are digests of the project's files that it read or loaded.
  bool operator==(const SideIdentity&) const = default;
};

/// An accepted run, and how to get its side again.
struct Baseline {
  std::string label;
  std::string reason;
  std::vector<std::string> recorded;  ///< This says when each run was made, in UTC.
  std::string commit;                 ///< It is empty outside git.
  bool dirty = false;
  std::string worker_name;
  std::string worker_id;  ///< Names the kept worker in the cache.
  Recipe recipe;
  /// A baseline before format 5 has none, nor has one of result files.
  std::optional<SideIdentity> identity;
  Run run;  ///< Its traffic is of all the cases together, summed over the hosts.
};

}  // namespace lockstep

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace lockstep {

/// How to build a worker from a checkout: by `command` if there is one, else with CMake.
/// Values may hold {checkout} and {home}.
struct Recipe {
  std::string command;
  std::string worker;      ///< Relative to the checkout, or to CMake's build folder.
  std::string source_dir;  ///< Of the CMake project, relative to the checkout.
  Properties cmake_options;

  bool empty() const { return worker.empty() && command.empty(); }
  bool operator==(const Recipe&) const = default;
};

/// What a side was made of and ran with, beyond its commit and recipe.
struct SideIdentity {
  Environment settings;  ///< Those of --env. Values may hold {checkout} and {home}, or be withheld.
  Properties dependencies;  ///< Digests of what it was built from; see build/dependencies.hpp.
  Properties files;         ///< Digests of the project's files that it read or loaded.
  bool operator==(const SideIdentity&) const = default;
};

/// An accepted run, and how to get its side again.
struct Baseline {
  std::string label;
  std::string reason;
  std::vector<std::string> recorded;  ///< When each run was made, in UTC.
  std::string commit;                 ///< Empty outside git.
  bool dirty = false;
  std::string worker_name;
  std::string worker_id;  ///< Names the kept worker in the cache.
  Recipe recipe;
  std::optional<SideIdentity> identity;  ///< Not before format 5, nor for result files.
  Run run;  ///< Its traffic is of all the cases together, summed over the hosts.
};

}  // namespace lockstep

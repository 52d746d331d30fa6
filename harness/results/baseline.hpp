#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/adapter.hpp"
#include "results/fingerprint.hpp"
#include "results/resources.hpp"
#include "results/unit.hpp"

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

struct StoredCase {
  std::string name;
  int revision = 1;
  std::vector<double> per_second;  ///< One figure for each separate run.
  std::optional<Unit> unit{};
  double rounding_error = 0;  ///< See ReportedCase.

  bool operator==(const StoredCase&) const = default;
};

/// What a side was made of and ran with, beyond its commit and recipe.
struct SideIdentity {
  Environment settings;  ///< Those of --env. Values may hold {checkout} and {home}, or be withheld.
  Properties dependencies;  ///< Digests of what it was built from; see build/dependencies.hpp.
  Properties files;         ///< Digests of the project's files that it read or loaded.
  bool operator==(const SideIdentity&) const = default;
};

/// An accepted result.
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
  Fingerprint fingerprint;
  std::vector<StoredCase> cases;  ///< None if it was recorded with --resources-only.
  std::vector<KernelResources> kernels;
  Traffic traffic;  ///< Of all the cases together, summed over the hosts.
};

}  // namespace lockstep

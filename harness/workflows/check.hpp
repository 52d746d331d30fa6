#pragma once

#include "builds/recipe.hpp"
#include "measure/settings.hpp"
#include "measure/side.hpp"
#include "model/verdict.hpp"
#include "store/baselines.hpp"

namespace lockstep {

struct CheckRequest {
  Side old_side;  ///< Its launcher and settings. Its worker is found.
  Side new_side;
  BuildHints hints;
  bool gate_system = false;
  std::string record_command;  ///< For the message when there is no baseline.
};

/// Asks whether the build got slower than the baseline's, and whether the system did.
Comparison check_baseline(const CheckRequest& request, const BaselineFolder& baselines,
                          const Settings& settings);

/// Asks whether the build is slower than that of a git commit.
Comparison check_commit(const CheckRequest& request, const std::string& ref,
                        const Settings& settings);

/// Fills the cache with the old side of either, and runs no worker. With no `ref`, that is every
/// baseline's, as the machine that will measure is not known. Returns a line for each.
std::string build_old_sides(const CheckRequest& request, const BaselineFolder& baselines,
                            const std::string& ref, const Settings& settings);

/// Builds the worker if it is in a CMake build folder. Throws if that fails, or there is no worker.
void bring_up_to_date(const fs::path& worker, const Settings& settings);

}  // namespace lockstep

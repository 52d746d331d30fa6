#pragma once

#include "commands/checking.hpp"
#include "commands/recording.hpp"

/// The commands under --resources-only. They read workers and never run one, so they need neither
/// a GPU nor its driver.
namespace lockstep {

/// Throws if the worker has no kernels, or lacks their figures.
Resources resources_of(const Side& side);

/// Those that --filter selects, by kernel name. Throws if that is none.
Resources selected_resources_of(const Side& side, const Settings& settings);

Comparison compare_resources(const Side& old_side, const Side& new_side, const Settings& settings);

/// Against the latest baseline that has kernels for the same architecture, wherever it was made.
Comparison check_resources(const CheckRequest& request, const BaselineFolder& baselines,
                           const Settings& settings);

Comparison check_resources_of_commit(const CheckRequest& request, const Settings& settings);

/// Stores all kernels, whatever the filter. Returns a line for the user.
std::string record_resources(const RecordRequest& request, const Resources& resources,
                             const BaselineFolder& baselines);

}  // namespace lockstep

#pragma once

#include "model/comparison.hpp"
#include "model/selection.hpp"
#include "side/launch_spec.hpp"

/// Sides under --resources-only. Their workers are read and never run, so they need neither a GPU
/// nor its driver.
namespace lockstep {

/// Throws if the worker has no kernels, or lacks their figures.
Run kernels_of(const LaunchSpec& side);

/// Those that the selection's filter matches, by kernel name. Throws if that is none.
Resources selected_kernels(const Run& run, const Selection& selection);

/// With only the rows of those.
Comparison compare_kernels(const Run& before, const Run& after, const Selection& selection,
                           const Rules& rules);

}  // namespace lockstep

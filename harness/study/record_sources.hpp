#pragma once

#include "build/recipe.hpp"
#include "model/experiment.hpp"
#include "side/probe.hpp"
#include "study/record.hpp"

/// Each refers to its arguments.
namespace lockstep {

/// A worker, which is kept, or a command.
Recordable recordable_side(const Side& side, const BuildFlags& hints, const RecordRequest& request,
                           const BaselineFolder& baselines, const Experiment& experiment);

/// Nothing is known of the machine that made result files, so their baselines go by format and
/// label.
Recordable recordable_files(const Run& results, const RecordRequest& request,
                            const Selection& selection);

/// All its kernels, whatever the filter.
Recordable recordable_kernels(const Run& kernels, const LaunchSpec& side, const BuildFlags& hints,
                              const BaselineFolder& baselines);

}  // namespace lockstep

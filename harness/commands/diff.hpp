#pragma once

#include <CLI/CLI.hpp>

#include "judge/compare.hpp"

namespace lockstep {

/// Judges runs that were not measured side by side. Throws if they have no case in common.
Comparison diff(const Run& before, const Run& after, const Rules& rules = {},
                double noise = stats::assumed_noise, judge::Drifts drifts = {});

void add_noise_flag(CLI::App& app, double& noise);

}  // namespace lockstep

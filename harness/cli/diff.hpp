#pragma once

#include <CLI/CLI.hpp>

#include "stats/compare.hpp"

namespace lockstep {

/// Judges runs that were not measured side by side. Throws if they have no case in common.
Comparison diff(const Run& before, const Run& after, const Rules& rules = {},
                std::optional<double> noise = {}, judge::Drifts drifts = {});

void add_noise_flag(CLI::App& app, std::optional<double>& noise);

}  // namespace lockstep

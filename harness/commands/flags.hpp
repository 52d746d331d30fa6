#pragma once

#include <CLI/CLI.hpp>

#include "commands/options.hpp"

/// The arguments and groups of flags that commands are made of. One that changes or needs another
/// group's flag must be added after it.
namespace lockstep::cli {

void common_flags(CLI::App& app, Options& o);
void report_flags(CLI::App& app, Options& o);
void saved_answer(CLI::App& app, Options& o);
void rules_flags(CLI::App& app, Options& o);
void keeping_flags(CLI::App& app, Options& o);
void history_flags(CLI::App& app, Options& o);
void least_change_flags(CLI::App& app, Options& o);
void launch_flags(CLI::App& app, Options& o);
void cost_flags(CLI::App& app, Options& o);
void timing_flags(CLI::App& app, Options& o);
void reading_flags(CLI::App& app, Options& o);
void figure_flags(CLI::App& app, Options& o);
void command_flags(CLI::App& app, Options& o);
void command_pair_flags(CLI::App& app, Options& o);
void noise_flags(CLI::App& app, Options& o);
void network_flags(CLI::App& app, Options& o);
void memory_flags(CLI::App& app, Options& o);
void gate_flags(CLI::App& app, Options& o);
void threshold_flags(CLI::App& app, Options& o);
void verdict_flags(CLI::App& app, Options& o);
void pair_flags(CLI::App& app, Options& o);
void cluster_flags(CLI::App& app, Options& o);
void project_flags(CLI::App& app, Options& o);
void own_project_flags(CLI::App& app, Options& o);
void kokkos_pair_flags(CLI::App& app, Options& o);
void matrix_flags(CLI::App& app, Options& o);
void bisect_flags(CLI::App& app, Options& o);
void cache_flags(CLI::App& app, Options& o);
void one_worker(CLI::App& app, Options& o);
void two_workers(CLI::App& app, Options& o);
void worker_or_command(CLI::App& app, Options& o);
void any_side(CLI::App& app, Options& o);
void result_pair(CLI::App& app, Options& o);
void plan(CLI::App& app, Options& o);
void baseline_flags(CLI::App& app, Options& o);
void record_flags(CLI::App& app, Options& o);
void check_flags(CLI::App& app, Options& o);

}  // namespace lockstep::cli

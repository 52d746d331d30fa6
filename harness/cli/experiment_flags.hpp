#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "base/files.hpp"
#include "model/experiment.hpp"
#include "side/launch_spec.hpp"
#include "side/resolve.hpp"

namespace lockstep::commands {

void add_filter_flag(CLI::App& app, Selection& selection);
void add_seed_flag(CLI::App& app);
void add_history_flag(CLI::App& app, std::string& folder);
void add_noise_flag(CLI::App& app, std::optional<double>& noise);

/// This holds the flags that say what is measured, how, and what counts as slower. A command adds
/// the groups that it has a use for.
class ExperimentFlags {
 public:
  /// Adds --filter and --rules.
  void add_selection_to(CLI::App& app);
  void add_large_to(CLI::App& app);

  /// Adds the two above, and the flags for how turns are taken.
  void add_timing_to(CLI::App& app, LaunchOptions& launch);

  /// Adds --alternate and --resources-only.
  void add_pairing_to(CLI::App& app);

  /// Without this, a command times every case.
  void add_time_all_to(CLI::App& app);
  void add_network_to(CLI::App& app);
  void add_threshold_to(CLI::App& app);

  /// Adds the threshold, and the limits for GPU kernels.
  void add_limits_to(CLI::App& app);
  void add_memory_to(CLI::App& app);
  void add_explaining_to(CLI::App& app);
  void add_fail_skipped_to(CLI::App& app);

  /// Gives the file that --rules names, or else the usual one, which need not exist.
  fs::path rules_file() const;

  /// Gives what was typed, with the rules that the file has for that worker.
  Experiment load(const fs::path& worker = {}) const;

  /// Does the same with another file of rules, or with none if the path is empty.
  Experiment load_with(const fs::path& file, const fs::path& worker) const;

  /// Says what the sides of this experiment are wanted for.
  SideUse use_for(const Experiment& experiment) const {
    return {experiment.selection, experiment.method.as_built, resources_only, Stage::ready,
            experiment.method.time_all};
  }

  bool resources_only = false;

 private:
  Experiment typed_;
  std::string rules_file_;
};

}  // namespace lockstep::commands

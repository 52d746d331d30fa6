#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "base/files.hpp"
#include "model/experiment.hpp"
#include "side/launch_spec.hpp"

namespace lockstep::commands {

void add_filter_flag(CLI::App& app, Selection& selection);
void add_seed_flag(CLI::App& app);

/// The flags that say what is measured, how, and what counts as slower. A command adds the groups
/// that it has a use for.
class ExperimentFlags {
 public:
  /// --filter and --rules.
  void add_selection_to(CLI::App& app);
  void add_large_to(CLI::App& app);

  /// The two above, and how turns are taken.
  void add_timing_to(CLI::App& app, LaunchOptions& launch);

  /// --alternate and --resources-only.
  void add_pairing_to(CLI::App& app);
  void add_network_to(CLI::App& app);
  void add_threshold_to(CLI::App& app);

  /// The threshold, and the limits for GPU kernels.
  void add_limits_to(CLI::App& app);
  void add_memory_to(CLI::App& app);
  void add_explaining_to(CLI::App& app);
  void add_fail_skipped_to(CLI::App& app);

  /// The file that --rules names, or else the usual one, which need not exist.
  fs::path rules_file() const;

  /// Gives what was typed, with the rules that the file has for that worker.
  Experiment load(const fs::path& worker = {}) const;

  /// The same with another file of rules, or with none if the path is empty.
  Experiment load_with(const fs::path& file, const fs::path& worker) const;

  bool resources_only = false;

 private:
  Experiment typed_;
  std::string rules_file_;
};

}  // namespace lockstep::commands

#pragma once

#include <map>
#include <string>
#include <vector>

#include "build/recipe.hpp"
#include "commands/bisect/bisect.hpp"
#include "measure/settings.hpp"
#include "measure/side.hpp"

namespace lockstep::cli {

struct SideOptions {
  std::string launcher;
  std::vector<std::string> settings;
};

/// The command line, as typed.
struct Options {
  static constexpr int no_limit = -1;

  std::vector<std::string> workers;
  SideOptions both;
  SideOptions a;
  SideOptions b;
  std::string filter;
  bool large = false;
  std::string threshold;
  std::string budget;
  std::string timeout;
  bool of_commands = false;  ///< The two workers are commands instead.
  std::string figure;
  std::string regex;
  std::string unit;
  std::string better;
  bool time_slice = false;
  std::string noise;
  bool alternate = false;
  bool as_built = false;
  bool with_costs = false;
  bool cold_cache = false;
  bool keep_throttled = false;
  bool resources_only = false;
  int max_spill_gain = 0;
  int max_register_gain = no_limit;
  int max_block_size_change = no_limit;
  std::string max_memory_gain;
  bool trust_settings = false;
  std::string management_network;
  std::string listen;
  std::map<std::string, std::string> outputs;  ///< Paths, by flags such as "json" and "html".
  bool cdash = false;
  std::string rules;
  bool uses_rules = false;
  std::string history;
  std::string results_to_add;
  std::string commit;
  int undecided_exit_code = 3;
  std::string baselines = "baselines";
  std::string label;
  BuildHints hints;
  std::string against;
  bool gate_system = false;
  std::string reason;
  bool add = false;
  bool if_missing = false;
  bool drop_others = false;
  bool git_bisect = false;

  Setup setup;  ///< As far as its flags take plain values.
  std::vector<std::string> cmake_options;
  bool of_kokkos = false;  ///< What is compared is two versions of it.
  bool build_only = false;
  bool no_build = false;
  bool dry_run = false;
  BisectRequest bisect;  ///< Likewise.
  std::string drift;

  std::string cache_action;
  std::string older_than;
  bool prune_all = false;
};

Settings settings_from(const Options& options);

/// Has the values of --env and -D masked in all output, as far as they could be secrets.
void learn_secrets_of(const Options& options);

/// Whether the one side is results, and no worker or command.
bool names_results(const Options& options);

/// "the worker", or "the command"
std::string noun_for(const Options& options);

/// The side of a command that takes one WORKER, or --command.
Side only_side(const Options& options, const std::string& name, const SideOptions& own = {});

/// `own` is what was said of this side alone.
Side side_from(const Options& options, const std::string& name, const std::string& worker,
               const SideOptions& own = {});

Environment own_settings(const SideOptions& own);

/// The same, for a side that may have to be built.
Setup setup_from(const Options& options, const SideOptions& own = {});

/// The flags that say what is measured and how, each after a space, to repeat in another command.
std::string measuring_arguments(const Options& options);

/// The `record` command that goes with these options, ready to paste.
std::string record_command_line(const Options& options);

}  // namespace lockstep::cli

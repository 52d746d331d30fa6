#include "cli/experiment_flags.hpp"

#include "base/process/pattern.hpp"
#include "base/seed.hpp"
#include "cli/flag_types.hpp"
#include "store/rules_toml.hpp"

namespace lockstep::commands {

void add_filter_flag(CLI::App& app, Selection& selection) {
  const auto checked = [](const std::string& /*flag*/, const std::string& filter) {
    Selection{filter}.matcher();  // A mistake in it should not wait for a launch or a build.
    return filter;
  };
  add_parsed(app, "--filter", "REGEX", selection.filter, checked,
             "Only the names that match; -REGEX for those that do not");
}

void add_seed_flag(CLI::App& app) {
  app.add_option_function<std::uint32_t>("--seed", set_run_seed,
                                         "Repeat the random choices of the run that had this seed")
      ->type_name("N");
}

void ExperimentFlags::add_selection_to(CLI::App& app) {
  add_filter_flag(app, typed_.selection);
  app.add_option("--rules", rules_file_,
                 "Thresholds, ceilings, exclusions and waivers [lockstep.toml, if it is here]")
      ->type_name("FILE");
}

void ExperimentFlags::add_large_to(CLI::App& app) {
  app.add_flag("--large", typed_.selection.large, "Include the large cases");
}

void ExperimentFlags::add_timing_to(CLI::App& app, LaunchOptions& launch) {
  add_selection_to(app);
  add_large_to(app);
  add_seed_flag(app);
  Method& method = typed_.method;
  const auto parse_budget = [&method](const std::string& flag, const std::string& text) {
    method.budget_may_grow = false;
    return parse_duration(flag, text);
  };
  add_parsed(app, "--budget", "TIME", method.budget, parse_budget,
             "Stop measuring after this long [60s, or what a long suite needs]");
  app.add_flag("--as-built", method.as_built,
               "Measure the executables as they are, not over placements");
  app.add_flag("--cold-cache", launch.cold_cache, "Flush the GPU's L2 cache before each iteration");
  app.add_flag("--keep-throttled", method.keep_throttled,
               "Keep the turns in which the GPU is throttled");
  app.add_flag("--trust-settings", method.trust_settings,
               "Measure even a setting that MPI, UCX or libfabric does not know");
}

void ExperimentFlags::add_pairing_to(CLI::App& app) {
  app.add_flag("--alternate", typed_.method.alternate,
               "Alternate whole launches, if two do not fit at once")
      ->excludes("--time-slice");
  app.add_flag("--resources-only", resources_only,
               "Time nothing; go by the GPU kernels' registers and spills, which needs no GPU")
      ->excludes("--command");
}

void ExperimentFlags::add_time_all_to(CLI::App& app) {
  typed_.method.time_all = false;
  app.add_flag("--time-all", typed_.method.time_all,
               "Time every case, even one that runs no changed code")
      ->envname("LOCKSTEP_TIME_ALL");
}

void ExperimentFlags::add_network_to(CLI::App& app) {
  const auto whole_names = [](const std::string& flag, const std::string& pattern) {
    searcher_for(flag, pattern);  // It is refused as it was typed.
    return searcher_for(flag, "^(?:" + pattern + ")$");
  };
  add_parsed(app, "--management-network", "REGEX", typed_.method.is_management_adapter, whole_names,
             "The adapters that may go idle [Ethernet beside a fabric, or with the default route]");
}

void ExperimentFlags::add_threshold_to(CLI::App& app) {
  add_percentage(app, "--threshold", typed_.rules.threshold,
                 "Least change that counts [2%; 5% for messages]");
}

void ExperimentFlags::add_limits_to(CLI::App& app) {
  add_threshold_to(app);
  ResourceLimits& limits = typed_.rules.limits;
  add_count(app, "--max-spill-gain", "BYTES", limits.spill_gain, 0,
            "Spills that a kernel may gain [0]");
  add_count(app, "--max-register-gain", "N", limits.register_gain, 0,
            "Registers that it may gain [any]");
  add_count(app, "--max-block-size-change", "THREADS", limits.block_size_change, 0,
            "How far its block size may move, either way [any]");
}

void ExperimentFlags::add_memory_to(CLI::App& app) {
  add_parsed(app, "--max-memory-gain", "AMOUNT", typed_.rules.memory_limit, parse_memory_limit,
             "Peak memory that a rank may gain, such as 10% or 64MiB [any]")
      ->excludes("--command");
}

void ExperimentFlags::add_explaining_to(CLI::App& app) {
  app.add_flag_callback(
      "--no-explain", [this] { typed_.method.time_to_explain = {}; },
      "Do not profile what is slower");
}

void ExperimentFlags::add_fail_skipped_to(CLI::App& app) {
  app.add_flag("--fail-skipped", typed_.rules.fail_skipped, "Fail if a selected case skips");
}

fs::path ExperimentFlags::rules_file() const {
  return rules_file_.empty() ? "lockstep.toml" : rules_file_;
}

Experiment ExperimentFlags::load(const fs::path& worker) const {
  return load_with(rules_file_.empty() && !fs::exists(rules_file()) ? "" : rules_file(), worker);
}

Experiment ExperimentFlags::load_with(const fs::path& file, const fs::path& worker) const {
  Experiment experiment = typed_;
  if (file.empty()) return experiment;
  Rules& rules = experiment.rules = read_rules(file, worker);
  rules.fail_skipped = typed_.rules.fail_skipped;
  rules.threshold = typed_.rules.threshold;
  rules.limits = typed_.rules.limits;
  rules.memory_limit = typed_.rules.memory_limit;
  experiment.selection.exclusions = rules.exclusions;
  experiment.selection.rules_file = rules.file;
  return experiment;
}

void add_noise_flag(CLI::App& app, std::optional<double>& noise) {
  add_percentage(app, "--noise", noise,
                 "How much two runs in files differ by chance, as sd [what they show, or 10%]");
}

void add_history_flag(CLI::App& app, std::string& folder) {
  app.add_option("--history", folder,
                 "Add the run to this folder, and learn the machine's drift from it")
      ->type_name("DIR");
}

}  // namespace lockstep::commands

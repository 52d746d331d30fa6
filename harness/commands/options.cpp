#include "commands/options.hpp"

#include <fmt/core.h>

#include <cerrno>  // program_invocation_name

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "commands/history_study.hpp"
#include "measure/selection.hpp"
#include "results/quantities.hpp"
#include "results/readers/read.hpp"
#include "results/rules_toml.hpp"
#include "worker/machine/software.hpp"

namespace lockstep::cli {
namespace {

Environment settings_in(const std::string& flag, const std::vector<std::string>& typed) {
  Environment settings;
  for (const std::string& setting : typed) {
    const std::size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos || setting.starts_with('-')) {
      throw Error(
          ExitCode::usage, fmt::format("{} '{}' is not a setting", flag, setting),
          flag == "-D" ? "Write NAME=VALUE." : "Write NAME=VALUE, such as OMP_NUM_THREADS=4.");
    }
    settings[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return settings;
}

void refuse_if(bool mistaken, const std::string& cause, const std::string& next_step = {}) {
  if (mistaken) throw Error(ExitCode::usage, cause, next_step);
}

void read_figure_options(const Options& options, Settings& settings) {
  FigureHints& hints = settings.figure_hints;
  hints = {options.regex, options.unit, {}};
  if (!options.better.empty()) hints.more_is_better = options.better == "more";
  readers::check_hints(hints);
  if (!options.noise.empty()) settings.noise = parse_percentage("--noise", options.noise);

  const bool of_output = !(options.regex + options.unit + options.better).empty();
  if (of_output || options.figure == "output") settings.figure = Figure::output;
  if (options.figure == "kernels") settings.figure = Figure::kernels;
  refuse_if(options.time_slice && settings.figure != Figure::automatic,
            "--time-slice would falsify a figure from the program's own clock, which runs on while "
            "it is stopped",
            "It goes with wall time only.");
  if (options.time_slice || options.figure == "wall") settings.figure = Figure::wall;
  refuse_if(of_output && settings.figure != Figure::output,
            "--regex, --unit and --better are for --figure output");
  settings.time_slice = options.time_slice;
  refuse_if(options.time_slice && options.alternate, "--time-slice is the opposite of --alternate");

  const bool of_commands = options.of_commands || !options.setup.command.empty();
  refuse_if(of_commands && (options.resources_only || !options.max_memory_gain.empty()),
            "--resources-only and --max-memory-gain are for workers, not commands");
}

/// In the user's own tree, {checkout} is that tree.
std::string in_this_checkout(const std::string& text) {
  if (text.find("{checkout}") == std::string::npos) return text;
  return expand(text, Repository::here("{checkout}").root());
}

void require_one_side(const Options& options) {
  refuse_if(
      options.workers.empty() == options.setup.command.empty(),
      options.workers.empty() ? "WORKER is required" : "there is both a WORKER and a --command",
      "Give either a worker or --command 'CMD'.");
}

/// With a space before it; nothing for an empty value.
std::string argument(const std::string& flag, const std::string& value) {
  if (value.empty()) return "";
  return " " + flag + (value.starts_with('-') ? "=" : " ") + shell_quote(hide_secrets(value));
}

}  // namespace

Settings settings_from(const Options& options) {
  Settings settings;
  settings.filter = options.filter;
  name_filter(settings);  // A mistake in it should not wait for a launch or a build.
  settings.large = options.large;
  if (!options.threshold.empty()) {
    settings.threshold = parse_percentage("--threshold", options.threshold);
  }
  if (!options.budget.empty())
    settings.budget = Seconds(parse_duration("--budget", options.budget));
  settings.budget_may_grow = options.budget.empty();
  settings.as_built = options.as_built;
  if (!options.timeout.empty()) {
    settings.timeout = Seconds(parse_duration("--timeout", options.timeout));
    settings.command_timeout = settings.timeout;
  }
  read_figure_options(options, settings);
  const fs::path rules = options.rules.empty() ? "lockstep.toml" : options.rules;
  if (options.uses_rules && (!options.rules.empty() || fs::exists(rules)))
    settings.rules = read_rules(rules);
  if (!options.history.empty()) {
    settings.drifts = [folder = options.history, label = options.label](const Fingerprint& print) {
      return learn_drifts(folder, label, print);
    };
  }
  settings.alternate = options.alternate;
  settings.cold_cache = options.cold_cache;
  settings.keep_throttled = options.keep_throttled;
  const auto limit = [](int value) {
    return value == Options::no_limit ? std::nullopt : std::optional(value);
  };
  settings.limits = {options.max_spill_gain, limit(options.max_register_gain),
                     limit(options.max_block_size_change)};
  settings.resources_only = options.resources_only;
  settings.may_build = !options.no_build;
  settings.listen = options.listen;
  settings.trust_settings = options.trust_settings;
  settings.management_network = options.management_network;
  management_filter(settings);
  if (!options.max_memory_gain.empty()) {
    settings.memory_limit = parse_memory_limit("--max-memory-gain", options.max_memory_gain);
  }
  return settings;
}

void learn_secrets_of(const Options& options) {
  for (const SideOptions* side : {&options.both, &options.a, &options.b}) {
    for (const auto& [name, value] : settings_in("--env", side->settings)) {
      refuse_if(value.find(hidden_mark) != std::string::npos,
                fmt::format("--env {} has {} for a value", name, hidden_mark),
                "Put the real value in its place.");
      learn_secret_setting(name, value);
      if (!is_performance_setting(name) && !is_search_path(name)) learn_private_value(value);
    }
  }
  for (const auto& [name, value] : settings_in("-D", options.cmake_options)) {
    learn_secret_setting(name, value);
  }
}

bool names_results(const Options& options) {
  require_one_side(options);
  return !options.workers.empty() && !options.resources_only &&
         readers::holds_results(options.workers.front());
}

std::string noun_for(const Options& options) {
  return options.setup.command.empty() ? "the worker" : "the command";
}

Side only_side(const Options& options, const std::string& name, const SideOptions& own) {
  require_one_side(options);
  return side_from(options, name,
                   options.workers.empty() ? options.setup.command : options.workers.front(), own);
}

Side side_from(const Options& options, const std::string& name, const std::string& worker,
               const SideOptions& own) {
  const std::string& launcher = own.launcher.empty() ? options.both.launcher : own.launcher;
  Side side{name, worker, parse_words("--launcher", launcher), {}, {}};
  side.environment = settings_in("--env", own.settings);
  side.environment.merge(settings_in("--env", options.both.settings));
  if (options.of_commands || !options.setup.command.empty()) {
    refuse_if(trim(worker).empty(), "the command of " + name + " is empty");
    side.worker.clear();
    side.command = in_this_checkout(worker);
    for (auto& setting : side.environment) setting.second = in_this_checkout(setting.second);
  }
  if (!options.resources_only && !options.build_only) require_runnable(side);
  return side;
}

Environment own_settings(const SideOptions& own) {
  Environment settings = settings_in("--env", own.settings);
  for (auto& setting : settings) setting.second = in_this_checkout(setting.second);
  return settings;
}

Setup setup_from(const Options& options, const SideOptions& own) {
  Setup setup = options.setup;
  setup.folder = ".";
  setup.worker = options.hints.worker;
  setup.launcher = own.launcher.empty() ? options.both.launcher : own.launcher;
  setup.cmake = settings_in("-D", options.cmake_options);
  setup.env = settings_in("--env", own.settings);
  setup.env.merge(settings_in("--env", options.both.settings));
  return setup;
}

std::string measuring_arguments(const Options& options) {
  return argument("--figure", options.figure) + argument("--regex", options.regex) +
         argument("--unit", options.unit) + argument("--better", options.better) +
         (options.time_slice ? " --time-slice" : "") + (options.cold_cache ? " --cold-cache" : "") +
         (options.keep_throttled ? " --keep-throttled" : "") + (options.large ? " --large" : "") +
         (options.as_built ? " --as-built" : "");
}

std::string record_command_line(const Options& options) {
  std::string command = shell_quote(program_invocation_name) + " record";
  if (!options.workers.empty()) command += " " + shell_quote(options.workers.front());
  const auto add = [&](const std::string& flag, const std::string& value) {
    command += argument(flag, value);
  };
  add("--command", options.setup.command);
  if (options.baselines != Options().baselines) add("--baselines", options.baselines);
  add("--label", options.label);
  if (options.resources_only) return command + " --resources-only";
  add("--launcher", options.b.launcher.empty() ? options.both.launcher : options.b.launcher);
  for (const SideOptions* source : {&options.both, &options.b}) {
    for (const std::string& setting : source->settings) add("--env", setting);
  }
  add("--filter", options.filter);
  add("--rules", options.rules);
  add("--management-network", options.management_network);
  add("--build", options.hints.command);
  add("--worker", options.hints.worker);
  return command + measuring_arguments(options);
}

}  // namespace lockstep::cli

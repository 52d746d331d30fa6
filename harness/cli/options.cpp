#include "cli/options.hpp"

#include <fmt/core.h>

#include <cerrno>  // program_invocation_name

#include "formats/quantities.hpp"
#include "measure/selection.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

Facts settings_in(const std::string& flag, const std::vector<std::string>& typed) {
  Facts settings;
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
  settings.timeout = Seconds(parse_duration("--timeout", options.timeout));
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

Side side_from(const Options& options, const std::string& name, const std::string& worker,
               const SideOptions& own) {
  const std::string& launcher = own.launcher.empty() ? options.both.launcher : own.launcher;
  Side side{name, worker, parse_words("--launcher", launcher), {}, {}};
  side.environment = settings_in("--env", own.settings);
  side.environment.merge(settings_in("--env", options.both.settings));
  if (!options.resources_only && !options.build_only) require_runnable(side);
  return side;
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

std::string record_command_line(const Options& options) {
  std::string command =
      shell_quote(program_invocation_name) + " record " + shell_quote(options.workers.front());
  const auto add = [&](const std::string& flag, const std::string& value) {
    if (value.empty()) return;
    command += " " + flag + (value.starts_with('-') ? "=" : " ") + shell_quote(hide_secrets(value));
  };
  if (options.baselines != Options().baselines) add("--baselines", options.baselines);
  add("--label", options.label);
  if (options.resources_only) return command + " --resources-only";
  add("--launcher", options.b.launcher.empty() ? options.both.launcher : options.b.launcher);
  for (const SideOptions* source : {&options.both, &options.b}) {
    for (const std::string& setting : source->settings) add("--env", setting);
  }
  add("--filter", options.filter);
  add("--management-network", options.management_network);
  add("--build", options.hints.command);
  add("--worker", options.hints.worker);
  if (options.cold_cache) command += " --cold-cache";
  if (options.keep_throttled) command += " --keep-throttled";
  return options.large ? command + " --large" : command;
}

}  // namespace lockstep::cli

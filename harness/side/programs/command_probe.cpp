#include "side/programs/command_probe.hpp"

#include <fmt/format.h>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "side/programs/command_launch.hpp"
#include "worker/machine/hardware.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

/// Sleep, input and output, a GPU and other hosts all go on while a process is stopped.
void require_busy(const LaunchSpec& side, const Ending& ending, Notes& warnings) {
  constexpr double min_share = 1.0 / 3;
  constexpr double sound_share = 0.8;
  const double share = ending.cpu / ending.wall;
  if (share >= sound_share) return;
  const std::string cause = fmt::format(
      "{} kept a CPU of this host busy for only {:.0f}% of its time, and --time-slice cannot stop "
      "what it waits for",
      side.name, 100 * share);
  if (share < min_share) throw Error(ExitCode::usage, cause, "Leave --time-slice out.");
  warnings.push_back(warning(cause + "."));
}

/// Kernels and regions under 1% of the kernels' time are mostly noise, and cannot matter yet.
std::set<std::string> minor_kernels(const Run& reported) {
  double total = 0;
  for (const CaseRun& each : reported.cases) {
    if (each.name.starts_with("kernel/") && !each.repeats.empty()) total += each.repeats.front();
  }
  std::set<std::string> minor;
  for (const CaseRun& each : reported.cases) {
    if (each.repeats.empty() || each.repeats.front() < total / 100) minor.insert(each.name);
  }
  return minor;
}

}  // namespace

Properties facts_of_command(const LaunchSpec& side) {
  Properties software;
  const std::string home = environment_value("HOME") + "/";
  const auto portable = [&](const std::string& text) {
    return home.size() > 2 ? replace_all(text, home, "~/") : text;
  };
  for (const auto& [name, value] : side.environment) {
    if (side.from_modules.contains(name) && !is_performance_setting(name)) continue;
    software["env." + name] = portable(hide_secrets(name, value));
  }
  software["command"] = portable(side.title());
  if (!side.launcher.empty())
    software["launcher"] = portable(hide_secrets(join(side.launcher, " ")));
  return software;
}

Properties software_seen_from_outside(const LaunchSpec& side) {
  Properties software = probe_software();
  std::erase_if(software, [](const auto& fact) { return fact.first.starts_with("library."); });
  for (const std::string& name : side.unset) software.erase("env." + name);
  for (const auto& [name, value] : facts_of_command(side)) software[name] = value;
  return software;
}

Side probe_command(const LaunchSpec& side) {
  CommandLaunch launch(side, side.options.figure);
  const TimedProcess run = run_timed(launch.command(), side.options.command_timeout);
  const Run reported = launch.read(run);

  Properties software = software_seen_from_outside(side);
  software.merge(Properties(reported.fingerprint.software));
  Side probed{side, "", {probe_hardware(), Shape::of_command(), software}, {}, {}, {}};
  probed.figure = launch.figure();
  probed.warnings = reported.notes;
  probed.last_words = quote_last_lines(run.process->output(), 5);
  for (const CaseRun& each : reported.cases) probed.cases.push_back({each.name, false});
  if (probed.figure == Figure::kernels || reported.is_profile)
    probed.minor_cases = minor_kernels(reported);
  if (side.options.time_slice) require_busy(side, run.process->ending().value(), probed.warnings);
  return probed;
}

}  // namespace lockstep

#include "side/programs/command.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <string>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "formats/read.hpp"
#include "side/kernel_times.hpp"
#include "side/programs/program_driver.hpp"
#include "stats/compare.hpp"
#include "store/cache.hpp"
#include "worker/machine/hardware.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

std::string last_words(const Process& process) {
  constexpr std::size_t lines = 10;
  return quote_last_lines(process.output(), lines);
}

CaseRun timed_case(const std::string& name, const std::string& metric, double seconds) {
  constexpr double clock_tick = 1e-9;
  return case_of_repeats(name, {1, {}, Unit{metric, "s"}}, {std::max(seconds, clock_tick)});
}

class CommandLaunch : public ProgramLaunch {
 public:
  CommandLaunch(LaunchSpec side, Figure figure) : side_(std::move(side)), figure_(figure) {
    if (figure == Figure::kernels) kernel_times_.emplace();
  }

  Command command() const override;
  Seconds timeout() const override { return side_.options.command_timeout; }
  CaseFigures figures_of(const TimedProcess& run, const std::string& name) override;

  /// Throws if the launch failed, ran out of time, or left no figures.
  Run read(const TimedProcess& run);

  /// The figure is no longer `automatic` once the launch has been read.
  Figure figure() const { return figure_; }

 private:
  void require_success(const Process& process) const;
  std::optional<Run> read_output(const Process& process) const;

  LaunchSpec side_;
  Figure figure_;
  std::optional<TempDir> kernel_times_;
  std::optional<std::map<std::string, CaseFigures>> figures_;
  std::string failure_ = "one launch did not report this case";
};

CaseFigures CommandLaunch::figures_of(const TimedProcess& run, const std::string& name) {
  if (!figures_) {
    figures_.emplace();
    try {
      for (const CaseRun& each : read(run).cases) {
        CaseFigures own{{each.series.status, each.series.reason, {}}, each.series.workload};
        if (each.is_measured()) own.repetitions.all = {{{1, each.cost.typical, each.cost.phases}}};
        (*figures_)[each.name] = std::move(own);
      }
    } catch (const Error& error) {
      failure_ = error.full_text();
    }
  }
  return figures_->contains(name) ? figures_->at(name)
                                  : CaseFigures{{Status::failed, failure_, {}}};
}

Command CommandLaunch::command() const {
  LaunchSpec side = side_;
  if (kernel_times_) {
    for (const auto& [name, value] : kernel_timer_settings(kernel_times_->path())) {
      side.environment[name] = value;
    }
  }
  return command_for(side);
}

Run CommandLaunch::read(const TimedProcess& run) {
  const Process& process = *run.process;
  require_success(process);
  if (figure_ == Figure::automatic || figure_ == Figure::output) {
    std::optional<Run> printed = read_output(process);
    if (printed && process.ending()->output_cut) {
      throw Error(ExitCode::failed,
                  std::format("{} printed over {} MiB, so some of its figures may be lost",
                              side_.name, max_output_mebibytes),
                  "Have it print less, or add --figure wall.");
    }

    figure_ = printed ? Figure::output : Figure::wall;
    if (printed) return std::move(*printed);
  }
  Run reported;
  reported.cases.push_back(timed_case("wall", "wall time", run.ran.count()));
  reported.cases.back().series.workload.is_wall_time = true;
  if (!kernel_times_) return reported;
  try {
    for (const auto& [name, seconds] : read_kernel_times(kernel_times_->path())) {
      reported.cases.push_back(timed_case(name, "time", seconds));
    }
  } catch (const Error& error) {
    throw Error(error.code(), "in " + side_.name + ", " + error.what() + last_words(process),
                error.next_step());
  }
  return reported;
}

void CommandLaunch::require_success(const Process& process) const {
  if (process.succeeded() && process.ending()->left_work) {
    throw Error(ExitCode::failed,
                side_.name + " ended with its work still in the background" + last_words(process),
                "End the command with wait, after a kill of any server that it starts.");
  }
  if (process.succeeded()) return;
  if (!process.ending()) {
    throw Error(ExitCode::failed,
                std::format("{} did not end within {:g} s{}", side_.name,
                            side_.options.command_timeout.count(), last_words(process)),
                "If it needs longer, raise --timeout.");
  }
  constexpr int not_found = 127;
  const int status = process.ending()->status;
  const bool is_mistyped = WIFEXITED(status) && WEXITSTATUS(status) == not_found;
  throw Error(is_mistyped ? ExitCode::usage : ExitCode::failed,
              side_.name + " " + process.describe_end() + last_words(process),
              is_mistyped ? "Check the command's spelling, and that its program is built." : "");
}

std::optional<Run> CommandLaunch::read_output(const Process& process) const {
  const std::string source = "the output of " + side_.name;
  std::string output = process.output(std::int64_t{readers::max_mebibytes} << 20);
  std::ranges::replace(output, '\0', ' ');  // A program may print anything beside its figures.
  try {
    if (figure_ == Figure::automatic) return readers::read_if_known(std::move(output), source);
    return readers::read_results(std::move(output), source, side_.options.figure_hints);
  } catch (const Error& error) {
    throw Error(ExitCode::failed, error.what() + last_words(process),
                figure_ == Figure::automatic
                    ? "To time the whole command instead, add --figure wall."
                    : error.next_step());
  }
}

/// Sleep, input and output, a GPU and other hosts all go on while a process is stopped.
void require_busy(const LaunchSpec& side, const Ending& ending, Notes& warnings) {
  constexpr double min_share = 1.0 / 3;
  constexpr double sound_share = 0.8;
  const double share = ending.cpu / ending.wall;
  if (share >= sound_share) return;
  const std::string cause = std::format(
      "{} kept a CPU of this host busy for only {:.0f}% of its time, and --time-slice cannot stop "
      "what it waits for",
      side.name, 100 * share);
  if (share < min_share) {
    throw Error(ExitCode::usage, cause,
                "Leave --time-slice out. If it only waited for a CPU, try again when one is free.");
  }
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

std::optional<Side> probe_command(const LaunchSpec& side, std::optional<Error>& /*refusal*/) {
  if (!side.is_command()) return std::nullopt;
  CommandLaunch launch(side, side.options.figure);
  const TimedProcess run = run_timed(launch.command(), launch.timeout());
  const Run reported = launch.read(run);

  Properties software = software_seen_from_outside(side);
  software.merge(Properties(reported.fingerprint.software));
  Side probed{.launch = side,
              .fingerprint = {probe_hardware(), Shape::of_command(), software},
              .cases = entries_of(reported.cases),
              .warnings = reported.notes,
              .figure = launch.figure(),
              .last_words = quote_last_lines(run.process->output(), 5)};
  if (probed.figure == Figure::kernels || reported.is_profile)
    probed.minor_cases = minor_kernels(reported);
  if (side.options.time_slice) require_busy(side, run.process->ending().value(), probed.warnings);
  return probed;
}

std::unique_ptr<Driver> make_command_driver(DriverSetup setup) {
  const Driver::Abilities abilities{.runs_cases_together = true,
                                    .interleaves = setup.sides.front().launch.options.time_slice};
  const auto make_launch = [](const Side& side, const LaunchSpec& launch,
                              const ProgramRequest& /*request*/) -> std::unique_ptr<ProgramLaunch> {
    return std::make_unique<CommandLaunch>(launch, side.figure);
  };
  return std::make_unique<ProgramDriver>(std::move(setup), abilities, make_launch);
}

}  // namespace lockstep

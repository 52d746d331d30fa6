#include "side/programs/command_launch.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/read.hpp"
#include "side/kernel_times.hpp"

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

}  // namespace

CommandLaunch::CommandLaunch(const LaunchSpec& side, Figure figure) : side_(side), figure_(figure) {
  if (figure == Figure::kernels) kernel_times_.emplace();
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
                  fmt::format("{} printed over {} MiB, so some of its figures may be lost",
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
                fmt::format("{} did not end within {:g} s{}", side_.name,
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

}  // namespace lockstep

#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/process/environment.hpp"
#include "base/process/interrupt.hpp"
#include "base/process/process.hpp"
#include "build/layouts.hpp"
#include "model/unit.hpp"

namespace lockstep {

/// Gives the launcher, with a flag that puts all its launches on the same nodes and cores, if it
/// needs one. The first call for a launcher starts a job of no work with it, to see where that
/// goes.
std::vector<std::string> in_same_place(const std::vector<std::string>& launcher, Seconds timeout);

/// This says what is measured of a command. `automatic` is its output if that is in a known format,
/// and otherwise wall time.
enum class Figure { automatic, wall, output, kernels };

/// This holds what the user says about starting a side, alike for all of them.
struct LaunchOptions {
  Seconds timeout{60};
  Seconds command_timeout{600};
  std::string listen;  ///< It is empty for loopback, or every address once ranks prove remote.
  bool cold_cache = false;
  bool may_build = true;
  std::vector<std::string> arguments;  ///< They are for a worker.

  // The rest is for commands.
  Figure figure = Figure::automatic;
  FigureHints figure_hints;
  bool time_slice = false;
};

/// This is one way to run a worker, or an unmodified program.
struct LaunchSpec {
  std::string name;  ///< Messages use it, as in "the new side".
  fs::path worker;
  std::vector<std::string> launcher;
  Environment environment;
  fs::path library_folder;           ///< It is searched first. A kept worker has its own libraries.
  std::vector<std::string> unset{};  ///< These are variables of this process that it does not get.
  /// These are those of its environment that the user did not name.
  std::set<std::string> from_modules{};
  /// This is a line of shell to run instead. It may name the worker as {worker}.
  std::string command{};
  fs::path directory{};         ///< The command runs there. It is empty for this process's.
  fs::path layout_libraries{};  ///< It is searched even before its own.

  Environment rank_environment{};  ///< These are settings that the launcher does not get.

  LaunchOptions options{};
  bool is_software_known = false;

  bool is_command() const { return !command.empty(); }

  /// Gives the value that a variable has on this side, or nothing.
  std::string variable(const std::string& key) const {
    return EnvironmentChange{environment, unset, {}}.value(key);
  }

  /// Says what reports call it.
  std::string title() const;
};

/// Gives the same side, as one of its layouts.
LaunchSpec laid_out(LaunchSpec side, const Layout& layout);

/// Throws, with the cause, unless the worker is a file that can be read.
void require_readable(const LaunchSpec& side);

/// Throws, with the cause, unless the worker is an executable file and the launcher exists.
void require_runnable(const LaunchSpec& side);

/// Gives the side's settings, with its own libraries first on the library path.
Environment settings_of(const LaunchSpec& side);

/// Starts the side's command or worker, with its settings on every rank.
Command command_for(const LaunchSpec& side);

inline bool are_started_alike(const LaunchSpec& first, const LaunchSpec& second) {
  return first.launcher == second.launcher && first.environment == second.environment;
}

/// Gives the flags that start the side so in a bisect, which builds its worker at `worker`.
std::string flags_for(const LaunchSpec& side, const std::string& worker);

}  // namespace lockstep

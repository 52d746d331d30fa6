#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "build/recipe.hpp"
#include "model/experiment.hpp"
#include "model/setup.hpp"
#include "side/launch_spec.hpp"
#include "side/resolve.hpp"

/// This file holds the flags that say what a side is, and how it is built and started.
namespace lockstep::commands {

/// Adds --regex, --unit and --better.
void add_reading_flags(CLI::App& app, FigureHints& hints);

void add_arguments_flag(CLI::App& app, LaunchOptions& launch);

/// This holds a launcher and settings, for all sides or for one.
struct StartFlags {
  std::string launcher;
  Environment environment;

  void add_to(CLI::App& app, const std::string& prefix, const std::string& whom);
};

class SideFlags {
 public:
  /// Adds those of `both`, of `launch` and of a command.
  void add_to(CLI::App& app);

  /// Adds WORKER, which --command can stand in for.
  void add_worker_to(CLI::App& app, bool may_be_results);

  /// Adds those of `old_only` and `new_only`.
  void add_pair_to(CLI::App& app);

  /// Adds --build-only and --no-build.
  void add_cluster_to(CLI::App& app);

  /// Throws if the flags for a command's figure contradict each other.
  LaunchOptions options() const;

  /// Gives the side of a command that takes one. With no name, it is "the worker" or "the command".
  LaunchSpec only_side(const std::string& name = "", const StartFlags& own = {}) const;

  /// Gives that side, or the results that stand in its place if the command takes those.
  SideSpec only_spec(const SideUse& use, const std::string& name = "",
                     const StartFlags& own = {}) const;

  LaunchSpec side(const std::string& name, const std::string& program, bool is_command,
                  const StartFlags& own) const;

  /// Gives `project`, for a side that may have to be built, with the launcher and the settings.
  Setup setup(Setup project, const StartFlags& own = {}) const;

  std::string worker;
  std::string command;
  StartFlags both;
  StartFlags old_only;
  StartFlags new_only;
  LaunchOptions launch;
  bool build_only = false;

 private:
  void require_one_side() const;

  bool may_be_results_ = false;
};

/// With {checkout} filled in, which in the user's own tree is that tree.
Environment in_this_checkout(Environment settings);

/// Adds --preset, --compiler, -D, --modules, --project and --worker.
void add_project_flags(CLI::App& app, Setup& project);

/// These flags say where baselines are, and how their sides are built.
struct BaselineFlags {
  std::string folder = "baselines";
  std::string label;
  BuildFlags hints;

  void add_to(CLI::App& app);
};

}  // namespace lockstep::commands

#include "measure/side.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/local_rank.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

bool is_program(const fs::path& path) {
  return ::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

std::string value_for(const Side& side, const char* variable) {
  const auto own = side.environment.find(variable);
  return own == side.environment.end() ? environment_value(variable) : own->second;
}

bool can_be_found(const Side& side, const std::string& program) {
  if (program.find('/') != std::string::npos) return is_program(program);
  return std::ranges::any_of(split(value_for(side, "PATH"), ':'),
                             [&](const fs::path& folder) { return is_program(folder / program); });
}

void require_existing(const Side& side) {
  std::error_code ignored;
  if (!fs::exists(side.worker, ignored)) {
    throw Error(ExitCode::usage, fmt::format("the worker {} does not exist", side.worker.string()),
                "Build it first, or correct the path.");
  }
}

Command launch_of(const Side& side, const std::vector<std::string>& program) {
  Facts settings = settings_of(side);
  if (side.launcher.empty()) {
    for (auto& setting : settings) setting.second = value_for_local_rank(setting.second, 0);
    return {program, settings, side.directory, side.unset};
  }

  // The launcher gets the settings too, as it reads some itself. But launchers differ in what they
  // forward to other hosts, so each rank also starts through env.
  Command command{side.launcher, side.environment, side.directory, side.unset};
  command.environment.emplace("SLURM_OVERLAP", "1");  // Or srun waits for the other side's CPUs.
  command.environment.emplace("SLURM_KILL_BAD_EXIT",
                              "1");  // Or the other ranks outlive one that fails.
  std::vector<std::string>& words = command.arguments;
  if (!settings.empty() || !side.unset.empty()) words.emplace_back("env");
  for (const std::string& name : side.unset) words.insert(words.end(), {"-u", name});
  std::string script;
  for (const auto& [name, value] : settings) {
    if (depends_on_local_rank(value)) {
      command.environment.erase(name);
      script += export_line(name, value) + "; ";
    } else {
      words.push_back(fmt::format("{}={}", name, value));
    }
  }
  if (!script.empty()) script = local_rank_assignment() + "; " + script;
  // env would take a path with = in it for one more setting.
  if (!script.empty() || (words != side.launcher && program[0].find('=') != std::string::npos)) {
    words.insert(words.end(), {"sh", "-c", script + R"(exec "$0" "$@")"});
  }
  words.insert(words.end(), program.begin(), program.end());
  return command;
}

}  // namespace

std::string Side::title() const {
  return command.empty() ? worker.string() : hide_secrets(command);
}

Side laid_out(Side side, const Layout& layout) {
  side.worker = layout.executable;
  side.layout_libraries = layout.library_folder;
  return side;
}

void require_readable(const Side& side) {
  require_existing(side);
  if (::access(side.worker.c_str(), R_OK) != 0 || !fs::is_regular_file(side.worker)) {
    throw Error(ExitCode::usage,
                fmt::format("the worker {} is not a file that can be read", side.worker.string()));
  }
}

void require_runnable(const Side& side) {
  if (side.command.empty()) require_existing(side);
  if (side.command.empty() && !is_program(side.worker)) {
    throw Error(ExitCode::usage,
                fmt::format("the worker {} is not an executable file", side.worker.string()),
                "Name a program that is linked to Lockstep::main.");
  }
  if (!side.launcher.empty() && !can_be_found(side, side.launcher.front())) {
    throw Error(ExitCode::usage,
                fmt::format("the launcher {} was not found", side.launcher.front()),
                "Load its module, or give its full path.");
  }
}

Facts settings_of(const Side& side) {
  Facts settings = side.environment;
  std::vector<std::string> folders = {side.layout_libraries, side.library_folder};
  std::erase(folders, "");
  if (!folders.empty()) {
    const std::string others = value_for(side, "LD_LIBRARY_PATH");
    settings["LD_LIBRARY_PATH"] = join(folders, ":") + (others.empty() ? "" : ":") + others;
  }
  return settings;
}

Command command_for(const Side& side, const std::string& argument) {
  return launch_of(side, {fs::absolute(side.worker), argument});
}

Command command_for(const Side& side) {
  return launch_of(
      side, {"sh", "-c", replace_all(side.command, "{worker}", shell_quote(side.worker.string()))});
}

}  // namespace lockstep

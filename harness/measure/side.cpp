#include "measure/side.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"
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

}  // namespace

void require_readable(const Side& side) {
  require_existing(side);
  if (::access(side.worker.c_str(), R_OK) != 0 || !fs::is_regular_file(side.worker)) {
    throw Error(ExitCode::usage,
                fmt::format("the worker {} is not a file that can be read", side.worker.string()));
  }
}

void require_runnable(const Side& side) {
  require_existing(side);
  if (!is_program(side.worker)) {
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
  if (!side.library_folder.empty()) {
    const std::string others = value_for(side, "LD_LIBRARY_PATH");
    settings["LD_LIBRARY_PATH"] =
        side.library_folder.string() + (others.empty() ? "" : ":") + others;
  }
  return settings;
}

Command command_for(const Side& side, const std::string& argument) {
  const Facts settings = settings_of(side);
  const std::string worker = fs::absolute(side.worker);
  if (side.launcher.empty()) return {{worker, argument}, settings, {}, side.unset};

  // The launcher gets the settings too, as it reads some itself. But launchers differ in what they
  // forward to other hosts, so each rank also starts through env.
  Command command{side.launcher, side.environment, {}, side.unset};
  std::vector<std::string>& words = command.arguments;
  if (!settings.empty()) {
    words.emplace_back("env");
    for (const auto& [name, value] : settings) words.push_back(fmt::format("{}={}", name, value));
    if (worker.find('=') != std::string::npos) {  // env would take that path for one more setting.
      words.insert(words.end(), {"sh", "-c", R"(exec "$0" "$@")"});
    }
  }
  words.insert(words.end(), {worker, argument});
  return command;
}

}  // namespace lockstep

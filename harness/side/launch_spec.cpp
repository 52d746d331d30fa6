#include "side/launch_spec.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <map>
#include <string_view>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/process/process.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// The number of words up to the end of "srun" or "flux run"; 0 if the launcher is another.
std::size_t end_of_program(const Launcher& kind, const std::vector<std::string>& words) {
  const std::vector<std::string> program = split(kind.program, ' ');
  const auto found = std::ranges::search(
      words, program, {}, [](const fs::path& word) { return word.filename().string(); });
  const bool is_placed = std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::any_of(kind.users_place_flags,
                               [&](const std::string& flag) { return word.starts_with(flag); });
  });
  return found.empty() || is_placed ? 0 : static_cast<std::size_t>(found.end() - words.begin());
}

/// The result is empty if the launcher sends its output elsewhere.
std::string place_of(const Launcher& kind, const std::vector<std::string>& words, Seconds timeout) {
  Command command{words, kind.settings};
  command.arguments.insert(command.arguments.end(), {"sh", "-c", kind.place_query});
  Process job(command);
  job.wait(from_now(timeout));
  const std::string output = job.output();
  constexpr std::string_view mark = "place=";
  const std::size_t at = output.rfind(mark);
  const std::string rest = at == std::string::npos ? "" : output.substr(at + mark.size());
  const std::string place = trim(rest.substr(0, rest.find('\n')));
  if (job.succeeded()) return place;
  throw Error(
      ExitCode::failed,
      std::format("{} could not run an empty job{}", kind.program, quote_last_lines(output, 5)),
      "Run Lockstep inside an allocation of your own, and check the launcher's flags.");
}

bool is_program(const fs::path& path) {
  return ::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

std::string value_for(const LaunchSpec& side, const char* variable) {
  const auto own = side.environment.find(variable);
  return own == side.environment.end() ? environment_value(variable) : own->second;
}

bool can_be_found(const LaunchSpec& side, const std::string& program) {
  if (program.contains('/')) return is_program(program);
  return std::ranges::any_of(split(value_for(side, "PATH"), ':'),
                             [&](const fs::path& folder) { return is_program(folder / program); });
}

void require_existing(const LaunchSpec& side) {
  std::error_code ignored;
  if (!fs::exists(side.worker, ignored)) {
    throw Error(ExitCode::usage, std::format("the worker {} does not exist", side.worker.string()),
                "Build it first, or correct the path. For a gate in CTest, that is its WORKER.");
  }
}

/// Gives a line of shell that makes the settings, for the program in "$@".
std::string script_for(const Environment& settings, const std::vector<std::string>& unset) {
  const auto suits_shell = [](const std::string& name) {
    return std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
           std::ranges::all_of(name,
                               [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  };
  std::string script = local_rank_assignment();
  for (const std::string& name : unset) {
    if (suits_shell(name)) script += "; unset " + name;
  }
  for (const auto& [name, value] : settings) {
    script += suits_shell(name)
                  ? "; " + export_line(name, value)
                  : std::format(R"(; set -- env {} "$@")", shell_quote(name + "=" += value));
  }
  return script;
}

Command launch_of(const LaunchSpec& side, const std::vector<std::string>& program) {
  Environment settings = settings_of(side);
  if (side.launcher.empty()) {
    for (auto& setting : settings) setting.second = value_for_local_rank(setting.second, 0);
    return {program, settings, side.directory, side.unset};
  }

  // The launcher gets the settings too, as it reads some itself.
  Command command{in_same_place(side.launcher, side.options.timeout), side.environment,
                  side.directory, side.unset};
  for (const Launcher& launcher : launchers()) {
    command.environment.insert(launcher.settings.begin(), launcher.settings.end());
  }
  for (const auto& [name, value] : settings) {
    if (depends_on_local_rank(value)) command.environment.erase(name);
  }
  std::vector<std::string>& words = command.arguments;
  if (!settings.empty() || !side.unset.empty()) {
    // Launchers differ in what they forward to other hosts, and anyone can read a command line. So
    // each rank sets them from a variable, under a name for each kind of launcher.
    const std::vector<std::string> names = forwarded_names("LOCKSTEP_SETTINGS");
    for (const std::string& name : names)
      command.environment[name] = script_for(settings, side.unset);
    const std::string script =
        first_set_of(names, "?the launcher has to pass LOCKSTEP_SETTINGS on");
    words.insert(words.end(), {"sh", "-c", std::format(R"(eval "{}"; exec "$@")", script), "sh"});
  }
  words.append_range(program);
  return command;
}

}  // namespace

std::vector<std::string> in_same_place(const std::vector<std::string>& launcher, Seconds timeout) {
  static std::map<std::vector<std::string>, std::vector<std::string>> known;
  if (known.contains(launcher)) return known.at(launcher);
  std::vector<std::string> words = launcher;
  for (const Launcher& kind : launchers()) {
    const std::size_t end = end_of_program(kind, launcher);
    if (end == 0) continue;
    const std::string place = place_of(kind, launcher, timeout);
    if (!place.empty())
      words.insert(words.begin() + static_cast<std::ptrdiff_t>(end), kind.place_flag + place);
    break;
  }
  return known[launcher] = words;
}

std::string LaunchSpec::title() const {
  return command.empty() ? worker.string() : hide_secrets(command);
}

LaunchSpec laid_out(LaunchSpec side, const Layout& layout) {
  side.worker = layout.executable;
  side.layout_libraries = layout.library_folder;
  return side;
}

void require_readable(const LaunchSpec& side) {
  require_existing(side);
  if (::access(side.worker.c_str(), R_OK) != 0 || !fs::is_regular_file(side.worker)) {
    throw Error(ExitCode::usage,
                std::format("the worker {} is not a file that can be read", side.worker.string()));
  }
}

void require_runnable(const LaunchSpec& side) {
  if (!side.is_command()) require_existing(side);
  if (!side.is_command() && !is_program(side.worker)) {
    throw Error(ExitCode::usage,
                std::format("the worker {} is not an executable file", side.worker.string()),
                "Name a Google Benchmark program.");
  }
  if (!side.launcher.empty() && !can_be_found(side, side.launcher.front())) {
    throw Error(ExitCode::usage,
                std::format("the launcher {} was not found", side.launcher.front()),
                "Load its module, or give its full path.");
  }
}

Environment settings_of(const LaunchSpec& side) {
  Environment settings = side.rank_environment;
  settings.insert(side.environment.begin(), side.environment.end());
  std::vector<std::string> folders = {side.layout_libraries, side.library_folder};
  std::erase(folders, "");
  if (!folders.empty()) {
    const std::string others = value_for(side, "LD_LIBRARY_PATH");
    settings["LD_LIBRARY_PATH"] = join(folders, ":") + (others.empty() ? "" : ":") + others;
  }
  return settings;
}

Command command_for(const LaunchSpec& side) {
  if (!side.is_command()) {
    std::vector<std::string> program = side.options.arguments;
    program.insert(program.begin(), fs::absolute(side.worker));
    return launch_of(side, program);
  }
  return launch_of(
      side, in_shell(replace_all(side.command, "{worker}", shell_quote(side.worker.string()))));
}

std::string flags_for(const LaunchSpec& side, const std::string& worker) {
  std::string flags = !side.is_command() ? "--worker " + shell_quote(worker)
                                         : "--command " + shell_quote(side.title());
  std::vector<std::string> launcher = side.launcher;
  for (std::string& word : launcher) word = shell_quote(word);
  if (!launcher.empty()) flags += " --launcher " + shell_quote(hide_secrets(join(launcher, " ")));
  for (const auto& [name, value] : side.environment) {
    flags += " --env " + shell_quote(name + "=" + hide_secrets(name, value));
  }
  return flags;
}

}  // namespace lockstep

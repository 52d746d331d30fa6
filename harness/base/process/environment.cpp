#include "base/process/environment.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// `module` is a shell function, so the program behind it is asked instead. The environment is
/// printed before and after, as the shell itself changes some of it.
constexpr const char* script = R"sh(
program=${LMOD_CMD:-${MODULES_CMD:-$(command -v modulecmd)}}
[ -n "$program" ] || { echo 'Neither LMOD_CMD nor MODULES_CMD is set.'; exit 1; }
printf '\001'; env -0; printf '\001'
changes=$("$program" sh load "$@") && eval "$changes" || exit 1
printf '\001'; env -0
)sh";

Properties variables_in(const std::string& listing) {
  Properties variables;
  for (const std::string& entry : split(listing, '\0')) {
    const std::size_t equals = entry.find('=');
    if (equals != std::string::npos) variables[entry.substr(0, equals)] = entry.substr(equals + 1);
  }
  return variables;
}

}  // namespace

std::string EnvironmentChange::value(const std::string& name) const {
  if (set.contains(name)) return set.at(name);
  return std::ranges::contains(unset, name) ? "" : environment_value(name.c_str());
}

EnvironmentChange load_modules(const std::vector<std::string>& modules) {
  if (modules.empty()) return {};
  // Lmod writes Bash, even when it is asked for sh.
  Command command{{"bash", "-c", script, "sh"}};
  command.arguments.append_range(modules);
  const auto [succeeded, output] = run_to_end(command);
  const std::string last_part = output.substr(output.rfind('\1') + 1);
  const std::size_t loading = output.find('\1', output.find('\1') + 1) + 1;
  const std::string said = output.substr(loading, output.find('\1', loading) - loading);
  // Modules 3.2 says "ModuleCmd_Load.c(213):ERROR:105: Unable to locate", and exits with 0.
  if (!succeeded || said.contains("):ERROR:")) {
    throw Error(ExitCode::usage,
                "module load " + join(modules, " ") + " failed" + quote_last_lines(said, 10),
                "See what there is with: module avail");
  }

  const std::size_t first = output.find('\1') + 1;
  const Properties before = variables_in(output.substr(first, output.find('\1', first) - first));
  const Properties after = variables_in(last_part);
  EnvironmentChange change{{}, {}, modules};
  for (const auto& [name, value] : after) {
    if (!before.contains(name) || before.at(name) != value) change.set[name] = value;
  }
  for (const auto& variable : before) {
    if (!after.contains(variable.first)) change.unset.push_back(variable.first);
  }
  return change;
}

}  // namespace lockstep

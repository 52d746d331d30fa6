#include "cli/flag_types.hpp"

#include <format>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep::commands {

CLI::Option* add_settings(CLI::App& app, const std::string& flag, Properties& settings,
                          void (*on_each)(const std::string& name, const std::string& value),
                          const std::string& help) {
  const auto take = [&settings, on_each,
                     flag = flag.substr(0, flag.find(','))](const std::vector<std::string>& typed) {
    for (const std::string& setting : typed) {
      const std::size_t equals = setting.find('=');
      if (equals == 0 || equals == std::string::npos || setting.starts_with('-')) {
        throw Error(
            ExitCode::usage, std::format("{} '{}' is not a setting", flag, setting),
            flag == "-D" ? "Write NAME=VALUE." : "Write NAME=VALUE, such as OMP_NUM_THREADS=4.");
      }
      const std::string name = setting.substr(0, equals);
      on_each(name, settings[name] = setting.substr(equals + 1));
    }
  };
  return app.add_option_function<std::vector<std::string>>(flag, take, help)
      ->type_name("K=V")
      ->allow_extra_args(false);
}

std::string retyped(const CLI::App& app, const std::vector<std::string>& flags,
                    const std::string& as) {
  std::string text;
  for (const std::string& flag : flags) {
    const CLI::Option* option = app.get_option(flag);
    const std::string name = " " + (as.empty() ? flag : as);
    if (option->get_expected_max() == 0) {
      if (option->count() > 0 && option->as<bool>()) text += name;
      continue;
    }
    for (const std::string& value : option->results()) {
      if (!value.empty())
        text += name + (value.starts_with('-') ? "=" : " ") + shell_quote(hide_secrets(value));
    }
  }
  return text;
}

std::string measuring_arguments(const CLI::App& app) {
  return retyped(app, {"--figure", "--regex", "--column", "--unit", "--better", "--time-slice",
                       "--cold-cache", "--keep-throttled", "--large", "--as-built", "--args"});
}

}  // namespace lockstep::commands

#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "model/quantities.hpp"

namespace lockstep::commands {

/// Gives a flag whose value is read by `parse(flag, text)`, which throws an Error that names the
/// flag.
template <class Value, class Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& flag, const char* type, Value& value,
                        Parse parse, const std::string& help) {
  const auto take = [&value, flag, parse](const std::string& text) {
    if (!text.empty()) value = Value(parse(flag, text));
  };
  return app.add_option_function<std::string>(flag, take, help)->type_name(type);
}

template <class Value>
CLI::Option* add_percentage(CLI::App& app, const std::string& flag, Value& fraction,
                            const std::string& help) {
  return add_parsed(app, flag, "PERCENT", fraction, parse_percentage, help);
}

template <class Value>
CLI::Option* add_count(CLI::App& app, const std::string& flag, const char* type, Value& count,
                       int least, const std::string& help) {
  return app
      .add_option_function<int>(
          flag, [&count](int value) { count = value; }, help)
      ->type_name(type)
      ->check(CLI::Range(least, 1000000).description(""));
}

/// Adds a flag that takes NAME=VALUE, any number of times. `on_each` may refuse one.
CLI::Option* add_settings(CLI::App& app, const std::string& flag, Properties& settings,
                          void (*on_each)(const std::string& name, const std::string& value),
                          const std::string& help);

/// Gives those of the flags that were given, less their secrets and each after a space, to repeat
/// in another command. With `as`, they go under that name.
std::string retyped(const CLI::App& app, const std::vector<std::string>& flags,
                    const std::string& as = "");

/// Does the same for the flags that say what is measured and how.
std::string measuring_arguments(const CLI::App& app);

}  // namespace lockstep::commands

#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/properties.hpp"

namespace lockstep {

struct Command {
  std::vector<std::string> arguments;
  Environment environment{};         ///< On top of this process's.
  fs::path directory{};              ///< Empty for this process's.
  std::vector<std::string> unset{};  ///< Variables of this process that it does not get.

  /// It is a tool such as git or ninja, and not a program that is measured. A tool has no time
  /// limit, so it gets no terminal to prompt on. Lockstep parses its output, so none is dropped.
  bool is_tool = false;
};

/// The arguments that run a user's line of shell. A pipe fails if any of its parts does, which not
/// every sh can be told. One that ends because its reader has had enough has not failed.
inline std::vector<std::string> in_shell(const std::string& line) {
  if (line.find('|') == std::string::npos) return {"sh", "-c", line};
  return {"bash", "-o", "pipefail", "-c", "trap '[ $? != 141 ] || exit 0' EXIT; " + line};
}

}  // namespace lockstep

#pragma once

#include <string>
#include <vector>

#include "model/fingerprint.hpp"
#include "support/files.hpp"

namespace lockstep {

struct Command {
  std::vector<std::string> arguments;
  Facts environment{};               ///< On top of this process's.
  fs::path directory{};              ///< Empty for this process's.
  std::vector<std::string> unset{};  ///< Variables of this process that it does not get.
};

}  // namespace lockstep

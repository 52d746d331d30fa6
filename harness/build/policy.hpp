#pragma once

#include <functional>
#include <string>

namespace lockstep {

struct BuildPolicy {
  bool allowed = true;  ///< If not, nothing is compiled or downloaded, and no compiler is asked.
  std::function<void(const std::string&)> announce = [](const std::string&) {};
};

}  // namespace lockstep

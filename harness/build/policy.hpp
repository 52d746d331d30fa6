#pragma once

namespace lockstep {

struct BuildPolicy {
  bool allowed = true;  ///< If not, nothing is compiled or downloaded, and no compiler is asked.
};

}  // namespace lockstep

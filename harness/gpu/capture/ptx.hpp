#pragma once

#include <map>
#include <string>

namespace lockstep::capture {

/// A kernel's performance directives. One that is absent is 0.
struct Directives {
  int max_threads = 0;
  int min_blocks = 0;
  int max_registers = 0;
};

/// What a PTX file tells that ptxas's report does not.
struct Ptx {
  std::string toolkit;                        ///< "13.0.88"
  std::string target;                         ///< "sm_90"
  std::map<std::string, Directives> kernels;  ///< By symbol.
};

Ptx parse_ptx(const std::string& text);

/// 90 for "sm_90" and "sm_90a".
int arch_number(const std::string& arch);

}  // namespace lockstep::capture

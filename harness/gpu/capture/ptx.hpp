#pragma once

#include <map>
#include <string>

namespace lockstep::capture {

/// This holds a kernel's performance directives. One that is absent is 0.
struct Directives {
  int max_threads = 0;
  int min_blocks = 0;
  int max_registers = 0;
};

/// This is what a PTX file tells that ptxas's report does not.
struct Ptx {
  std::string toolkit;                        ///< It is such as "13.0.88".
  std::string target;                         ///< It is such as "sm_90".
  std::map<std::string, Directives> kernels;  ///< They go by symbol.
};

Ptx parse_ptx(const std::string& text);

/// Gives 90 for "sm_90" and "sm_90a".
int arch_number(const std::string& arch);

}  // namespace lockstep::capture

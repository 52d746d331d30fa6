#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep::resources {

/// A kernel as the metadata of an AMD code object has it.
struct AmdKernel {
  std::string symbol;  ///< Mangled.
  std::string arch;    ///< "gfx90a", without features such as ":xnack-".
  int source = 0;      ///< Numbers the source files of a program.
  int vgprs = 0;       ///< On gfx90a and later, the accumulator registers included.
  int agprs = 0;
  int sgprs = 0;
  int vgpr_spills = 0;
  int sgpr_spills = 0;
  int scratch_bytes = 0;
  int lds_bytes = 0;
  int largest_block = 0;
};

struct AmdCode {
  std::vector<AmdKernel> kernels;
  std::set<std::string> compilers;
};

/// From the section .hip_fatbin. Throws an Error with the cause if any of that cannot be read.
AmdCode read_amd_code(const fs::path& file);

}  // namespace lockstep::resources

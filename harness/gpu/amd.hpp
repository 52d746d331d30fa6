#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "gpu/cuda_kernels.hpp"

namespace lockstep::resources {

/// This holds the limits of one SIMD, of which a compute unit has four.
struct AmdSimd {
  int waves;
  int registers;  ///< They are for each lane, shared among the waves.
  int granule;
  bool unified;   ///< Vector and accumulator registers come from the same file.
  int lds_bytes;  ///< They are those of the whole compute unit.
};

/// It gives nothing for an architecture that Lockstep does not know.
std::optional<AmdSimd> simd_of(const std::string& arch);

/// Gives the most registers that leave room for one block of `threads`, and for `waves` on each
/// SIMD.
int amd_register_cap(const AmdSimd& simd, int threads, int waves);

/// This is a kernel as the metadata of an AMD code object has it.
struct AmdKernel {
  std::string symbol;  ///< It is mangled.
  std::string arch;    ///< It is such as "gfx90a", without features such as ":xnack-".
  int source = 0;      ///< Numbers the source files of a program.
  int vgprs = 0;       ///< On gfx90a and later, they include the accumulator registers.
  int agprs = 0;
  int sgprs = 0;
  int vgpr_spills = 0;
  int sgpr_spills = 0;
  int scratch_bytes = 0;
  int lds_bytes = 0;
  int largest_block = 0;
  std::string code{};  ///< This is a digest of its instructions.
};

struct AmdCode {
  std::vector<AmdKernel> kernels;
  std::set<std::string> compilers;
};

/// Reads from the section .hip_fatbin. Throws an Error with the cause if any of that cannot be
/// read.
AmdCode read_amd_code(const fs::path& file);

/// Gives it as the compiler reckons it: the waves of a SIMD, at the best block size that is
/// allowed.
Occupancy amd_occupancy(const AmdSimd& simd, const AmdKernel& kernel);

}  // namespace lockstep::resources

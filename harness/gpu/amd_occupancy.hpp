#pragma once

#include <optional>
#include <string>

#include "gpu/amd_code_object.hpp"
#include "gpu/block_size.hpp"

namespace lockstep::resources {

/// The limits of one SIMD, of which a compute unit has four.
struct AmdSimd {
  int waves;
  int registers;  ///< For each lane, shared among the waves.
  int granule;
  bool unified;   ///< Vector and accumulator registers come from the same file.
  int lds_bytes;  ///< Of the whole compute unit.
};

/// Nothing for an architecture that Lockstep does not know.
std::optional<AmdSimd> simd_of(const std::string& arch);

/// The most registers that leave room for one block of `threads`, and for `waves` on each SIMD.
int amd_register_cap(const AmdSimd& simd, int threads, int waves);

/// As the compiler reckons it: the waves of a SIMD, at the best block size that is allowed.
Occupancy amd_occupancy(const AmdSimd& simd, const AmdKernel& kernel);

}  // namespace lockstep::resources

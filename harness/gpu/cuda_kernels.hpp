#pragma once

#include <optional>
#include <vector>

#include "gpu/capture/record.hpp"
#include "gpu/signature.hpp"
#include "model/resources.hpp"

namespace lockstep::resources {

/// Gives the block size that Kokkos will launch a kernel with: 0 if it finds none, and nothing if
/// that is only known at run time. `kokkos_version` is as in KOKKOS_VERSION.
std::optional<int> kokkos_block_size(const capture::CompiledKernel& kernel,
                                     const Signature& signature, int kokkos_version);

struct Occupancy {
  double share = 0;  ///< It is a share of the warps that a multiprocessor can hold.
  std::string limited_by;
};

/// Gives the occupancy at `block_size` or, without one, at the best size that the kernel can be
/// launched with.
Occupancy occupancy_of(const capture::CompiledKernel& kernel, std::optional<int> block_size);

/// Gives one entry for each name and architecture. Where a kernel was compiled several times, the
/// worst copy stands for all.
Resources cuda_kernels(const std::vector<capture::CaptureRecord>& records);

}  // namespace lockstep::resources

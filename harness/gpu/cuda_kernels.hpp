#pragma once

#include <optional>
#include <vector>

#include "gpu/capture/record.hpp"
#include "gpu/signature.hpp"
#include "model/resources.hpp"

namespace lockstep::resources {

/// The block size that Kokkos will launch a kernel with: 0 if it finds none, and nothing if that is
/// only known at run time. `kokkos_version` is as in KOKKOS_VERSION.
std::optional<int> kokkos_block_size(const capture::CompiledKernel& kernel,
                                     const Signature& signature, int kokkos_version);

struct Occupancy {
  double share = 0;  ///< Of the warps that a multiprocessor can hold.
  std::string limited_by;
};

/// At `block_size`; without one, at the best size that the kernel can be launched with.
Occupancy occupancy_of(const capture::CompiledKernel& kernel, std::optional<int> block_size);

/// One entry for each name and architecture. Where a kernel was compiled several times, the worst
/// copy stands for all.
Resources cuda_kernels(const std::vector<capture::CaptureRecord>& records);

}  // namespace lockstep::resources

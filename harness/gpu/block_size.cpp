#include "gpu/block_size.hpp"

#include <algorithm>

namespace lockstep::resources {
namespace {

using capture::CompiledKernel;
using capture::warp_size;

int warps_in(int threads) {
  return (threads + warp_size - 1) / warp_size;
}

const capture::Residency& residency(const CompiledKernel& kernel, int block_size) {
  return kernel.residency.at(warps_in(block_size) - 1);
}

/// What cudaFuncGetAttributes gives as maxThreadsPerBlock.
int largest_block(const CompiledKernel& kernel) {
  int size = static_cast<int>(kernel.residency.size()) * warp_size;
  while (size > 0 && residency(kernel, size).blocks == 0) size -= warp_size;
  return kernel.max_threads > 0 ? std::min(size, kernel.max_threads) : size;
}

/// Kokkos's own count of resident blocks. Before 4.0 it overlooked that registers come in chunks.
int blocks_by_kokkos(const CompiledKernel& kernel, int block_size, int kokkos_version) {
  constexpr int register_file = 65536;
  if (kokkos_version >= 40000) return residency(kernel, block_size).blocks;
  return std::min({register_file / (std::max(kernel.registers, 1) * block_size), kernel.max_blocks,
                   kernel.threads_per_multiprocessor / block_size});
}

}  // namespace

std::optional<int> kokkos_block_size(const CompiledKernel& kernel, const Signature& signature,
                                     int kokkos_version) {
  constexpr int scan_block = 128;
  constexpr int first_reduce_block = 256;
  if (signature.launch == Launch::other || kokkos_version == 0) return std::nullopt;
  if (signature.launch == Launch::range_scan) {
    return scan_block <= largest_block(kernel) ? scan_block : 0;
  }

  // Kokkos tries every size, largest first. Ties go to the smaller, from 3.5 on not below 128.
  const int smallest_tie = kokkos_version >= 30500 ? 128 : 0;
  const int fewest_blocks = std::max(1, signature.kokkos_bounds.value_or(LaunchBounds()).blocks);
  int largest = 0;
  int best = 0;
  int most_threads = 0;
  for (int size = largest_block(kernel); size > 0; size -= warp_size) {
    const int blocks = blocks_by_kokkos(kernel, size, kokkos_version);
    if (blocks < fewest_blocks) continue;
    largest = std::max(largest, size);
    if (blocks * size > most_threads || (blocks * size == most_threads && size >= smallest_tie)) {
      best = size;
      most_threads = blocks * size;
    }
  }
  if (signature.launch == Launch::range_for) return best;

  int size = first_reduce_block;
  while (size > largest) size /= 2;
  return size;
}

Occupancy occupancy_of(const CompiledKernel& kernel, std::optional<int> block_size) {
  const auto at = [&](int size) {
    const capture::Residency& resident = residency(kernel, size);
    const double threads = resident.blocks * warps_in(size) * warp_size;
    return Occupancy{threads / kernel.threads_per_multiprocessor, resident.limited_by};
  };
  Occupancy best{0, "no block size fits"};
  if (block_size) return *block_size > 0 ? at(*block_size) : best;
  for (int size = largest_block(kernel); size > 0; size -= warp_size) {
    if (at(size).share > best.share) best = at(size);
  }
  return best;
}

}  // namespace lockstep::resources

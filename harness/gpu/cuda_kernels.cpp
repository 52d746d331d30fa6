#include "gpu/cuda_kernels.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "base/text.hpp"
#include "gpu/catalog.hpp"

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

/// Says what cudaFuncGetAttributes gives as maxThreadsPerBlock.
int largest_block(const CompiledKernel& kernel) {
  int size = static_cast<int>(kernel.residency.size()) * warp_size;
  while (size > 0 && residency(kernel, size).blocks == 0) size -= warp_size;
  return kernel.max_threads > 0 ? std::min(size, kernel.max_threads) : size;
}

/// Gives Kokkos's own count of resident blocks. Before 4.0 it overlooked that registers come in
/// chunks.
int blocks_by_kokkos(const CompiledKernel& kernel, int block_size, int kokkos_version) {
  constexpr int register_file = 65536;
  if (kokkos_version >= 40000) return residency(kernel, block_size).blocks;
  return std::min({register_file / (std::max(kernel.registers, 1) * block_size), kernel.max_blocks,
                   kernel.threads_per_multiprocessor / block_size});
}

constexpr int max_registers = 255;

/// The warps of a multiprocessor are shared among four schedulers, with 16,384 registers each. A
/// thread gets them in eights.
int cap_from(const std::optional<LaunchBounds>& bounds) {
  if (!bounds) return max_registers;
  const int warps = (bounds->threads + capture::warp_size - 1) / capture::warp_size;
  const int warps_a_scheduler = (warps * std::max(bounds->blocks, 1) + 3) / 4;
  return std::min(max_registers, 16384 / (warps_a_scheduler * capture::warp_size) / 8 * 8);
}

void add_cap(KernelResources& kernel, const capture::CompiledKernel& compiled,
             const Signature& signature) {
  int cap = max_registers;
  const auto lower_to = [&](int limit, bool asked, const std::string& cause) {
    if (limit == 0 || limit >= cap) return;
    cap = limit;
    kernel.register_cap = limit;
    kernel.cap_imposed_by = asked ? "" : cause;
  };
  const int by_bounds = cap_from(kernel.launch_bounds);
  lower_to(by_bounds, !signature.has_policy || cap_from(signature.asked_bounds) <= by_bounds,
           "launch bounds " + to_string(kernel.launch_bounds));
  lower_to(compiled.max_registers, !signature.has_policy, "__maxnreg__");
  lower_to(compiled.flag_max_registers, false, "-maxrregcount");
}

KernelResources describe(const capture::CompiledKernel& compiled, const Signature& signature,
                         int kokkos_version) {
  KernelResources kernel;
  kernel.name = signature.name;
  kernel.arch = compiled.arch;
  kernel.code = compiled.code;
  kernel.registers = compiled.registers;
  kernel.spill_store_bytes = compiled.spill_store_bytes;
  kernel.spill_load_bytes = compiled.spill_load_bytes;
  kernel.stack_bytes = compiled.stack_bytes;
  kernel.shared_bytes = compiled.shared_bytes;
  if (compiled.max_threads > 0) kernel.launch_bounds = {compiled.max_threads, compiled.min_blocks};
  add_cap(kernel, compiled, signature);
  kernel.mechanism = signature.mechanism;
  kernel.block_size = kokkos_block_size(compiled, signature, kokkos_version);
  const Occupancy occupancy = occupancy_of(compiled, kernel.block_size);
  kernel.occupancy = occupancy.share;
  kernel.limited_by = occupancy.limited_by;
  return kernel;
}

void add_toolchain(Resources& resources, const std::vector<capture::CaptureRecord>& records) {
  std::map<std::string, std::set<std::string>> facts;
  std::set<std::string> notes;
  for (const capture::CaptureRecord& record : records) {
    if (record.kernels.empty()) continue;
    facts["cuda.toolkit"].insert(record.toolkit);
    if (const int version = record.kokkos_version; version > 0) {
      facts["kokkos.version"].insert(
          std::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100));
    }
    if (record.relocatable) {
      notes.insert("With relocatable device code, the figures leave out functions not inlined.");
    }
  }
  for (const auto& [name, values] : facts) {
    resources.toolchain[name] = join({values.begin(), values.end()}, ", ");
  }
  resources.notes = {notes.begin(), notes.end()};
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

Resources cuda_kernels(const std::vector<capture::CaptureRecord>& records) {
  std::vector<KernelCopy> copies;
  for (const capture::CaptureRecord& record : records) {
    for (const capture::CompiledKernel& compiled : record.kernels) {
      const Signature signature = parse_signature(compiled.symbol, record.source);
      copies.push_back({signature.identity, describe(compiled, signature, record.kokkos_version)});
    }
  }
  Resources resources{catalog(copies), {}, {}};
  add_toolchain(resources, records);
  return resources;
}

}  // namespace lockstep::resources


#include <algorithm>
#include <format>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "gpu/amd.hpp"
#include "gpu/catalog.hpp"
#include "gpu/readers.hpp"

namespace lockstep::resources {
namespace {

void add_amd_cap(KernelResources& kernel, const AmdSimd& simd, const Signature& signature) {
  const auto cap_under = [&](const std::optional<LaunchBounds>& bounds) {
    return bounds ? amd_register_cap(simd, bounds->threads, bounds->blocks) : simd.registers;
  };
  const int cap = cap_under(kernel.launch_bounds);
  if (cap == simd.registers) return;
  kernel.register_cap = cap;
  if (signature.has_policy && cap < cap_under(signature.asked_bounds)) {
    kernel.cap_imposed_by = "launch bounds " + to_string(kernel.launch_bounds);
  }
}

KernelResources describe_amd(const AmdKernel& compiled, const Signature& signature) {
  const std::optional<AmdSimd> simd = simd_of(compiled.arch);
  constexpr int register_bytes = 4;
  KernelResources kernel;
  kernel.name = signature.name;
  kernel.arch = compiled.arch;
  kernel.code = compiled.code;
  kernel.registers = compiled.vgprs - (simd && simd->unified ? compiled.agprs : 0);
  kernel.amd = {compiled.agprs, compiled.sgprs, compiled.sgpr_spills};
  kernel.spill_store_bytes = register_bytes * compiled.vgpr_spills;
  kernel.stack_bytes = compiled.scratch_bytes;
  kernel.shared_bytes = compiled.lds_bytes;
  kernel.mechanism = signature.mechanism;
  // The metadata has the threads. The least number of waves shows only in Kokkos's entry point.
  kernel.launch_bounds = {compiled.largest_block,
                          signature.kokkos_bounds.value_or(LaunchBounds()).blocks};
  if (signature.launch == Launch::range_for && signature.kokkos_bounds) {
    kernel.block_size = signature.kokkos_bounds->threads;
  }
  const Occupancy occupancy = simd ? amd_occupancy(*simd, compiled) : Occupancy{0, "not known"};
  kernel.occupancy = occupancy.share;
  kernel.limited_by = occupancy.limited_by;
  if (simd) add_amd_cap(kernel, *simd, signature);
  return kernel;
}

}  // namespace

Resources read_hip_resources(const std::vector<fs::path>& files) {
  Resources resources;
  std::vector<KernelCopy> copies;
  std::set<std::string> compilers;
  for (const fs::path& file : files) {
    if (file != files.front() && is_vendors(file.filename())) continue;
    AmdCode code = read_amd_code(file);
    compilers.merge(code.compilers);
    std::vector<std::string> symbols;
    std::ranges::transform(code.kernels, std::back_inserter(symbols), &AmdKernel::symbol);
    symbols = demangle_all(symbols);
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      const AmdKernel& compiled = code.kernels[i];
      const Signature signature =
          parse_signature(symbols[i], std::format("{:06}", compiled.source));
      copies.push_back({signature.identity, describe_amd(compiled, signature)});
      if (simd_of(compiled.arch)) continue;
      add_notes(resources.notes,
                {warning(std::format("Lockstep does not know the limits of {}, so it sees spills "
                                     "there, but no cap or occupancy.",
                                     compiled.arch))});
    }
  }
  resources.kernels = catalog(copies);
  if (!compilers.empty())
    resources.toolchain["hip.compiler"] = join({compilers.begin(), compilers.end()}, ", ");
  return resources;
}

}  // namespace lockstep::resources

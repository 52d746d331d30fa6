#include "gpu/catalog.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/process/process.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "worker/machine/device.hpp"

namespace lockstep::resources {
namespace {

/// They are ordered in full, so that the order of linking decides nothing.
auto badness(const KernelResources& k) {
  const AmdRegisters amd = k.amd.value_or(AmdRegisters());
  return std::tuple(k.spill_store_bytes, amd.accumulator, !k.cap_imposed_by.empty(), k.registers,
                    k.stack_bytes, k.shared_bytes, k.spill_load_bytes, amd.scalar_spills,
                    amd.scalar, k.mechanism, to_string(k.launch_bounds), k.code);
}

}  // namespace

std::vector<KernelResources> catalog(const std::vector<KernelCopy>& copies) {
  using ByArch = std::map<std::string, KernelResources>;
  std::map<std::string, std::map<std::string, ByArch>> found;  // They go by name, then identity.
  for (const auto& [identity, kernel] : copies) {
    KernelResources& worst =
        found[kernel.name][identity].try_emplace(kernel.arch, kernel).first->second;
    if (badness(kernel) > badness(worst)) worst = kernel;
  }

  std::vector<KernelResources> kernels;
  for (auto& [name, namesakes] : found) {
    int number = 0;
    for (auto& [identity, by_arch] : namesakes) {
      ++number;
      for (auto& [arch, kernel] : by_arch) {
        if (number > 1) kernel.name += "/namesake:" + std::to_string(number);
        kernels.push_back(std::move(kernel));
      }
    }
  }
  return kernels;
}

std::vector<std::string> demangle_all(std::vector<std::string> symbols) {
  constexpr std::size_t longest_for_the_library = 1024;
  for (std::string& symbol : symbols) {
    if (!symbol.starts_with("_Z")) continue;
    if (symbol.size() <= longest_for_the_library) {
      symbol = demangled(symbol);
      continue;
    }
    const Outcome filtered = run_to_end({{"c++filt", "--no-recurse-limit", symbol}});
    if (!filtered.succeeded) {
      throw Error(ExitCode::failed, "c++filt could not read the name of a GPU kernel",
                  "Install binutils.");
    }
    symbol = trim(filtered.output);
  }
  return symbols;
}

bool is_vendors(const std::string& library_name) {
  return is_gpu_driver(library_name) || is_beneath_mpi(library_name) ||
         std::ranges::any_of(
             std::array{"libcublas",    "libcudnn",     "libcufft",   "libcurand",  "libcusolver",
                        "libcusparse",  "libcutensor",  "libnpp",     "libnvrtc",   "libnvshmem",
                        "libnvjpeg",    "libhipblas",   "libhipfft",  "libhiprand", "libhiprtc",
                        "libhipsolver", "libhipsparse", "librocblas", "librocfft",  "librocrand",
                        "librocsolver", "librocsparse", "libMIOpen"},
             [&](const char* start) { return library_name.starts_with(start); });
}

}  // namespace lockstep::resources

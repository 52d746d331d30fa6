#include "model/resources.hpp"

#include <set>

#include "base/text.hpp"

namespace lockstep {

std::string to_string(const std::optional<LaunchBounds>& bounds) {
  return bounds ? std::to_string(bounds->threads) + "x" + std::to_string(bounds->blocks) : "none";
}

std::string architectures_of(const std::vector<KernelResources>& kernels) {
  std::set<std::string> all;
  for (const KernelResources& kernel : kernels) all.insert(kernel.arch);
  return join({all.begin(), all.end()}, ", ");
}

bool is_part_of_kokkos(const std::string& kernel_name) {
  return kernel_name.starts_with("Kokkos::") || kernel_name.starts_with("desul::");
}

}  // namespace lockstep

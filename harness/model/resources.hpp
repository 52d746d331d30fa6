#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/note.hpp"
#include "model/fingerprint.hpp"

namespace lockstep {

struct LaunchBounds {
  int threads = 0;
  int blocks = 0;  ///< It is 0 if only the threads are bounded.

  bool operator==(const LaunchBounds&) const = default;
};

/// This holds what only an AMD GPU has.
struct AmdRegisters {
  int accumulator = 0;
  int scalar = 0;
  int scalar_spills = 0;  ///< They go into the lanes of vector registers, and not to memory.

  bool operator==(const AmdRegisters&) const = default;
};

/// This is what one GPU kernel takes, as compiled for one architecture.
struct KernelResources {
  std::string name;
  std::string arch;
  int registers = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int stack_bytes = 0;
  int shared_bytes = 0;
  std::optional<LaunchBounds> launch_bounds;  ///< They are as compiled, whoever asked for them.
  std::optional<int> register_cap;
  std::string cap_imposed_by;  ///< It is empty unless the cap is lower than the source asked for.
  std::string mechanism;       ///< This says how the functor reaches the GPU.
  std::optional<int> block_size;  ///< It holds nothing if it is only known at run time.
  double occupancy = 0;           ///< It is at that block size; without one, at the best.
  std::string limited_by;
  std::optional<AmdRegisters> amd{};
  /// This is a digest of its machine code. Only a program has it, and no stored figure does.
  std::string code{};

  bool operator==(const KernelResources&) const = default;
};

/// A worker's GPU kernels, sorted by name and architecture.
struct Resources {
  std::vector<KernelResources> kernels;
  Properties toolchain;
  Notes notes;
};

/// This says by how much a kernel may change and still pass. Without a limit, it may by any amount.
struct ResourceLimits {
  int spill_gain = 0;
  std::optional<int> register_gain;
  std::optional<int> block_size_change;
};

/// Gives a text such as "256x3", "none".
std::string to_string(const std::optional<LaunchBounds>& bounds);

/// Gives a text such as "sm_80, sm_90".
std::string architectures_of(const std::vector<KernelResources>& kernels);

/// Kokkos's own kernels, behind deep_copy and the like, come and go with its versions.
bool is_part_of_kokkos(const std::string& kernel_name);

}  // namespace lockstep

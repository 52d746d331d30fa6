#pragma once

#include <functional>
#include <string>

namespace lockstep {

/// This is how Lockstep::kokkos_main, which a SYCL compiler compiles, lends that runtime to this
/// library.
struct SyclRuntime {
  struct Description {
    std::string name;
    std::string pci_address;  ///< It is empty if it has none.
    std::string platform;
    std::string driver;
    std::size_t cache_bytes = 0;
  };

  /// This says how many devices the ranks of a host can choose among.
  std::function<int()> count;

  // These are about the device in use, and are called only while there is one.
  std::function<Description()> describe;

  /// Returns a function that owns so much device memory, writes all of it, and waits for that.
  std::function<std::function<void()>(std::size_t bytes)> allocate;
};

void use_sycl_runtime(SyclRuntime runtime);

}  // namespace lockstep

#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

#include "worker/machine/shared_library.hpp"

/// The little of NVIDIA's driver API that a worker needs. The driver is loaded on first use, so
/// building takes no toolkit and starting takes no GPU.
namespace lockstep::cuda {

/// Thrown by any call that the driver refuses.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

const SharedLibrary& driver();

/// Why there is no GPU to use; empty if there is one.
const std::string& absence();

/// Whether there is a real driver, and it fails for another cause than having no GPU.
bool is_broken();

int device_count();

/// The device of this thread's context. Nothing if it has none; Lockstep never makes one.
std::optional<int> current_device();

struct Device {
  std::string name;
  std::string pci_address;
  std::string arch;  ///< "sm_90"
  std::size_t cache_bytes = 0;
};

Device describe_device(int ordinal);

/// The newest CUDA that the driver supports, such as "13.0". Many drivers share one.
std::string api_version();

/// The file that was loaded as libcuda.so.1, with links followed.
std::string driver_file();

/// Waits for all work in this thread's context, if it has one.
void synchronize();

/// Memory in this thread's context.
class Buffer {
 public:
  explicit Buffer(std::size_t bytes);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  /// Writes all of it, and waits for that.
  void overwrite() const;

 private:
  unsigned long long address_ = 0;
  std::size_t bytes_;
};

}  // namespace lockstep::cuda

#pragma once

#include <optional>
#include <string>

/// This file reads what AMD's management library tells of a GPU. Like NVML, it is loaded on first
/// use and only asked.
namespace lockstep::rocm_smi {

std::optional<std::string> driver_version();

class GpuHandle {
 public:
  explicit GpuHandle(const std::string& pci_address);

  /// Says why the clocks are held down just now, or nothing if they are not.
  std::optional<std::string> throttling() const;

  /// Says how many processes compute on it.
  std::optional<int> processes() const;

 private:
  std::optional<unsigned> index_;
};

}  // namespace lockstep::rocm_smi

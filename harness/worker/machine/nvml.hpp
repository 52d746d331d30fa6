#pragma once

#include <optional>
#include <string>

/// This file reads what NVIDIA's management library tells of a GPU. It is loaded on first use, and
/// only asked: nothing here changes a clock or any other setting. Where it cannot answer, there is
/// nothing.
namespace lockstep::nvml {

/// Gives it in full, such as "580.95.05".
std::optional<std::string> driver_version();

class GpuHandle {
 public:
  explicit GpuHandle(const std::string& pci_address);

  /// Says whether it is split into MIG slices.
  bool is_divided() const;

  /// From now on, only the processes of this slice count.
  void narrow_to(const std::string& uuid);

  /// Says why the clocks are held down just now, such as "power cap", or nothing if they are not.
  std::optional<std::string> throttling() const;

  /// Says how many processes compute on it.
  std::optional<int> processes() const;

 private:
  void* handle_ = nullptr;
  void* slice_ = nullptr;  ///< It is the whole GPU, unless it is divided.
};

}  // namespace lockstep::nvml

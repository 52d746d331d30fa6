#include "worker/machine/nvml.hpp"

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "worker/machine/shared_library.hpp"

namespace lockstep::nvml {
namespace {

/// Tries each name in turn, the newest first, as functions were renamed between drivers.
template <class... Arguments>
bool call(std::initializer_list<const char*> names, Arguments... arguments) {
  static const SharedLibrary library("libnvidia-ml.so.1");
  static const bool started = library.call("nvmlInit_v2") == 0;
  for (const char* name : names) {
    if (started && library.symbol(name) != nullptr) return library.call(name, arguments...) == 0;
  }
  return false;
}

}  // namespace

std::optional<std::string> driver_version() {
  std::array<char, 80> version{};
  if (!call({"nvmlSystemGetDriverVersion"}, version.data(), unsigned{version.size()})) {
    return std::nullopt;
  }
  return version.data();
}

GpuHandle::GpuHandle(const std::string& pci_address) {
  if (!call({"nvmlDeviceGetHandleByPciBusId_v2"}, pci_address.c_str(), &handle_)) handle_ = nullptr;
  slice_ = handle_;
}

bool GpuHandle::is_divided() const {
  unsigned mode = 0;
  unsigned pending = 0;
  return handle_ != nullptr && call({"nvmlDeviceGetMigMode"}, handle_, &mode, &pending) &&
         mode != 0;
}

void GpuHandle::narrow_to(const std::string& uuid) {
  if (!call({"nvmlDeviceGetHandleByUUID"}, uuid.c_str(), &slice_)) slice_ = nullptr;
}

std::optional<std::string> GpuHandle::throttling() const {
  // The other bits mean an idle GPU, or clocks that somebody set on purpose.
  constexpr std::array<std::pair<unsigned, const char*>, 4> causes = {
      {{0x4, "power cap"}, {0x8, "hardware slowdown"}, {0x60, "heat"}, {0x80, "power brake"}}};
  unsigned long long bits = 0;
  if (handle_ == nullptr ||
      !call({"nvmlDeviceGetCurrentClocksEventReasons", "nvmlDeviceGetCurrentClocksThrottleReasons"},
            handle_, &bits)) {
    return std::nullopt;
  }
  std::vector<std::string> reasons;
  for (const auto& [mask, reason] : causes) {
    if ((bits & mask) != 0) reasons.emplace_back(reason);
  }
  return join(reasons, ", ");
}

std::optional<int> GpuHandle::processes() const {
  // Only the count is read. In a container, the process ids are the host's and match none of ours.
  using RoomForOne = std::array<std::uint64_t, 4>;
  unsigned count = 1024;
  std::vector<RoomForOne> room(count);
  if (slice_ == nullptr ||
      !call({"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetComputeRunningProcesses"},
            slice_, &count, static_cast<void*>(room.data()))) {
    return std::nullopt;
  }
  return static_cast<int>(count);
}

}  // namespace lockstep::nvml

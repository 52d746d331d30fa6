#include "worker/machine/rocm_smi.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <sstream>
#include <vector>

#include "worker/machine/shared_library.hpp"

namespace lockstep::rocm_smi {
namespace {

template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  static const SharedLibrary library{"librocm_smi64.so", "librocm_smi64.so.7", "librocm_smi64.so.5",
                                     "librocm_smi64.so.1"};
  static const bool started = library.call("rsmi_init", std::uint64_t{0}) == 0;
  return started && library.call(name, arguments...) == 0;
}

/// Gives "0000:c1:00.0" as the library has it.
std::uint64_t pci_id_of(const std::string& address) {
  std::istringstream in(address);
  std::uint64_t domain = 0;
  std::uint64_t bus = 0;
  std::uint64_t device = 0;
  std::uint64_t function = 0;
  char mark = 0;
  in >> std::hex >> domain >> mark >> bus >> mark >> device >> mark >> function;
  return domain << 32U | bus << 8U | device << 3U | function;
}

}  // namespace

std::optional<std::string> driver_version() {
  constexpr int driver_component = 0;
  std::array<char, 128> version{};
  if (!call("rsmi_version_str_get", driver_component, version.data(),
            unsigned{version.size() - 1})) {
    return std::nullopt;
  }
  return version.data();
}

GpuHandle::GpuHandle(const std::string& pci_address) {
  unsigned count = 0;
  if (!call("rsmi_num_monitor_devices", &count)) return;
  for (unsigned index = 0; index < count && !index_; ++index) {
    std::uint64_t id = 0;
    if (call("rsmi_dev_pci_id_get", index, &id) && id == pci_id_of(pci_address)) index_ = index;
  }
}

std::optional<std::string> GpuHandle::throttling() const {
  // Releases add to the end of rsmi_gpu_metrics_t. A GPU that has no such field gives all ones.
  constexpr std::size_t throttle_status = 68 / sizeof(std::uint32_t);
  alignas(std::uint64_t) std::array<std::uint32_t, 4096> metrics{};
  if (!index_ ||
      !call("rsmi_dev_gpu_metrics_info_get", *index_, static_cast<void*>(metrics.data())) ||
      metrics[throttle_status] == UINT32_MAX) {
    return std::nullopt;
  }
  if (metrics[throttle_status] == 0) return "";
  std::ostringstream reason;  // What each bit means differs from one GPU to the next.
  reason << "throttle status 0x" << std::hex << metrics[throttle_status];
  return reason.str();
}

std::optional<int> GpuHandle::processes() const {
  struct Process {
    std::uint32_t id;
    std::array<std::uint64_t, 3> rest;
  };
  unsigned count = 1024;
  std::vector<Process> all(count);
  if (!index_ || !call("rsmi_compute_process_info_get", static_cast<void*>(all.data()), &count)) {
    return std::nullopt;
  }
  all.resize(count);
  return static_cast<int>(std::ranges::count_if(all, [&](const Process& process) {
    unsigned used = 256;
    std::vector<unsigned> gpus(used);
    return call("rsmi_compute_process_gpus_get", process.id, gpus.data(), &used) &&
           std::count(gpus.begin(), gpus.begin() + used, *index_) > 0;
  }));
}

}  // namespace lockstep::rocm_smi

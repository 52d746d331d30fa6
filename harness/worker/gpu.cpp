#include "worker/gpu.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <lockstep/gpu.hpp>

#include "base/text.hpp"
#include "worker/machine/cuda_device.hpp"
#include "worker/machine/software.hpp"
#include "worker/registry.hpp"

namespace lockstep {

std::optional<int> choose_gpu(int rank_on_node) {
  const auto usable =
      std::ranges::find_if(devices(), [](Device* each) { return !each->missing(); });
  if (usable == devices().end()) return std::nullopt;
  const int chosen = rank_on_node % (*usable)->count();
  worker::registry().chosen_gpu = chosen;

  constexpr std::array users_choices = {"KOKKOS_DEVICE_ID",    "KOKKOS_MAP_DEVICE_ID_BY",
                                        "KOKKOS_NUM_DEVICES",  "KOKKOS_VISIBLE_DEVICES",
                                        "KOKKOS_RAND_DEVICES", "CTEST_RESOURCE_GROUP_COUNT"};
  const auto is_set = [](const char* name) { return !environment_value(name).empty(); };
  // Kokkos 3 would put all ranks on the first GPU. Every version reads this variable.
  if (chosen != 0 && std::ranges::none_of(users_choices, is_set)) {
    ::setenv("KOKKOS_DEVICE_ID", std::to_string(chosen).c_str(), 1);
  }
  return chosen;
}

void* cuda_driver_function(const char* name) {
  return cuda_driver().symbol(name);
}

namespace worker {

namespace {

/// A GPU-aware MPI brings GPU code of its own, even to a program that has none.
bool has_own_code_for(const Device* device) {
  constexpr std::array beneath_mpi = {"libmpi", "libmca_",  "mca_",     "libuc",   "libfabric",
                                      "libpsm", "libhcoll", "libsharp", "libnccl", "libcuda"};
  for (const auto& [name, path] : loaded_library_paths()) {
    const auto is_prefix = [&name = name](const char* prefix) { return name.starts_with(prefix); };
    if (is_gpu_driver(name) || std::ranges::any_of(beneath_mpi, is_prefix)) continue;
    if (device->has_code_in(path)) return true;
  }
  return device->has_code_in("/proc/self/exe");
}

}  // namespace

Device* needed_device(const WorkerOptions& options) {
  for (Device* device : devices()) {
    if (device->names().backend == options.backend) return device;
  }
  static const auto by_its_code = environment_value("LOCKSTEP_NEEDS_GPU") == "0"
                                      ? devices().end()
                                      : std::ranges::find_if(devices(), has_own_code_for);
  return by_its_code == devices().end() ? nullptr : *by_its_code;
}

std::optional<MissingGpu> missing_gpu(const WorkerOptions& options) {
  Device* device = needed_device(options);
  std::optional<MissingGpu> missing = device == nullptr ? std::nullopt : device->missing();
  if (missing && options.backend != device->names().backend) {
    missing->reason +=
        "; if its " + device->names().code + " code is never run, set LOCKSTEP_NEEDS_GPU=0";
  }
  return missing;
}

void Gpu::introduce(protocol::Hello& hello) const {
  const Device::Description& gpu = device_.describe(current());
  hello.gpu = gpu.pci_address;
  hello.gpu_arch = gpu.arch;
  hello.sees_throttling = device_.throttling(current()).has_value();
  if (hello.rank != 0) return;
  hello.hardware["gpu"] = gpu.name;
  hello.software.merge(device_.describe_driver());
}

protocol::Reply Gpu::watch(const std::function<protocol::Reply()>& take_turn) const {
  const std::string before = device_.throttling(current()).value_or("");
  protocol::Reply reply = take_turn();
  synchronize();
  reply.throttling = before.empty() ? device_.throttling(current()).value_or("") : before;
  return reply;
}

std::unique_ptr<Device::Buffer> Gpu::make_warm_up_buffer(bool cold) const {
  if (!device_.current()) return nullptr;
  return device_.allocate(cold ? device_.describe(current()).cache_bytes : 1);
}

int Gpu::current() const {
  return device_.current().value_or(registry().chosen_gpu);
}

}  // namespace worker
}  // namespace lockstep

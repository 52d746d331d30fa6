#include "worker/gpu.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <lockstep/gpu.hpp>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "worker/machine/software.hpp"
#include "worker/registry.hpp"

namespace lockstep {

std::optional<int> choose_gpu(int rank_on_node) {
  if (!cuda::absence().empty()) return std::nullopt;
  const int chosen = rank_on_node % cuda::device_count();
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
  return cuda::driver().symbol(name);
}

namespace worker {

namespace {

/// A GPU-aware MPI brings CUDA code of its own, even to a program that has none.
bool has_own_cuda_code() {
  constexpr std::array beneath_mpi = {"libmpi",    "libmca_", "mca_",      "libuc",
                                      "libfabric", "libpsm",  "libhcoll",  "libsharp",
                                      "libnccl",   "libcuda", "libnvidia-"};
  for (const auto& library : loaded_library_paths()) {
    const auto is_prefix = [&](const char* prefix) { return library.first.starts_with(prefix); };
    if (std::ranges::none_of(beneath_mpi, is_prefix) && has_cuda_code(library.second)) return true;
  }
  return has_cuda_code("/proc/self/exe");
}

}  // namespace

bool needs_gpu(const WorkerOptions& options) {
  static const bool by_its_code =
      environment_value("LOCKSTEP_NEEDS_GPU") != "0" && has_own_cuda_code();
  return options.backend == "Cuda" || by_its_code;
}

std::string missing_gpu(const WorkerOptions& options) {
  if (!needs_gpu(options) || cuda::absence().empty()) return "";
  if (options.backend == "Cuda") return cuda::absence();
  return cuda::absence() + "; if its CUDA code is never run, set LOCKSTEP_NEEDS_GPU=0";
}

void Gpu::introduce(protocol::Hello& hello) {
  const auto& [device, monitor] = current();
  hello.gpu = device.pci_address;
  hello.gpu_arch = device.arch;
  hello.sees_throttling = monitor.throttling().has_value();
  if (hello.rank != 0) return;
  hello.hardware["gpu"] = device.name;
  hello.software["gpu.driver"] = nvml::driver_version().value_or("unknown without NVML");
  hello.software["gpu.driver_api"] = cuda::api_version();
  hello.software["gpu.libcuda"] = cuda::driver_file();
}

int Gpu::processes() {
  return current().monitor.processes().value_or(0);
}

protocol::Reply Gpu::watch(const std::function<protocol::Reply()>& take_turn) {
  const std::string before = current().monitor.throttling().value_or("");
  protocol::Reply reply = take_turn();
  cuda::synchronize();
  reply.throttling = before.empty() ? current().monitor.throttling().value_or("") : before;
  return reply;
}

std::unique_ptr<cuda::Buffer> Gpu::make_primer(bool cold) {
  if (!cuda::current_device()) return nullptr;
  return std::make_unique<cuda::Buffer>(cold ? current().device.cache_bytes : 1);
}

const Gpu::Known& Gpu::current() {
  const int ordinal = cuda::current_device().value_or(registry().chosen_gpu);
  if (!known_.contains(ordinal)) {
    const cuda::Device device = cuda::describe_device(ordinal);
    known_.emplace(ordinal, Known{device, nvml::Device(device.pci_address)});
  }
  return known_.at(ordinal);
}

}  // namespace worker
}  // namespace lockstep

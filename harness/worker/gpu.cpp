#include "worker/gpu.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <lockstep/gpu.hpp>
#include <stdexcept>
#include <vector>

#include "base/launchers.hpp"
#include "base/text.hpp"
#include "worker/machine/cuda_device.hpp"
#include "worker/machine/software.hpp"
#include "worker/registry.hpp"

namespace lockstep {
namespace {

std::optional<int> choose_among(Device& device, int rank_on_node) {
  if (device.missing()) return std::nullopt;
  if (device.count() == 0) return 0;  // Kokkos chooses, then.
  constexpr std::array choices = {"KOKKOS_DEVICE_ID",    "KOKKOS_MAP_DEVICE_ID_BY",
                                  "KOKKOS_NUM_DEVICES",  "KOKKOS_VISIBLE_DEVICES",
                                  "KOKKOS_RAND_DEVICES", "CTEST_RESOURCE_GROUP_COUNT"};
  const auto is_set = [](const char* name) { return !environment_value(name).empty(); };
  static const bool user_chooses = std::ranges::any_of(choices, is_set);
  static const std::string users_id = environment_value("KOKKOS_DEVICE_ID");

  const int chosen = rank_on_node % device.count();
  worker::registry().chosen_gpu = chosen;
  if (!user_chooses) {
    // Kokkos 3 would put all ranks on the first GPU. Every version reads this variable.
    if (rank_on_node != 0 || is_set("KOKKOS_DEVICE_ID")) {
      ::setenv("KOKKOS_DEVICE_ID", std::to_string(chosen).c_str(), 1);
    }
    device.select(chosen);
  } else if (!users_id.empty() && !is_set("KOKKOS_VISIBLE_DEVICES")) {
    device.select(static_cast<int>(std::strtol(users_id.c_str(), nullptr, 10)));
  }
  return chosen;
}

/// It gives nothing if the variable is unset or says neither.
std::optional<bool> switch_of(const char* variable) {
  const std::string value = environment_value(variable);
  if (value == "1" || value == "true" || value == "yes") return true;
  if (value == "0" || value == "false" || value == "no") return false;
  return std::nullopt;
}

GpuAwareness by_switch(const char* variable) {
  const std::string value = environment_value(variable);
  return {switch_of(variable).value_or(false),
          variable + (value.empty() ? " is not set" : "=" + value)};
}

std::vector<const char*> queries_for(const std::string& backend) {
  if (backend == "Cuda") return {"MPIX_Query_cuda_support"};
  if (backend == "HIP") return {"MPIX_Query_rocm_support", "MPIX_Query_hip_support"};
  if (backend == "SYCL") return {"MPIX_Query_ze_support"};
  return {};
}

}  // namespace

std::optional<int> choose_gpu(int rank_on_node) {
  const Device* by_its_code = worker::needed_device({});
  return choose_gpu((by_its_code == nullptr ? cuda_device() : *by_its_code).names().backend,
                    rank_on_node);
}

std::optional<int> choose_gpu(const std::string& backend, int rank_on_node) {
  Device* device = device_for_backend(backend);
  try {
    return device == nullptr ? 0 : choose_among(*device, rank_on_node);
  } catch (const DeviceFailure& failure) {
    worker::registry().gpu_failure = failure.what();
    return std::nullopt;
  }
}

std::optional<int> launchers_rank_on_node() {
  for (const Launcher& launcher : launchers()) {
    const std::string rank = environment_value(launcher.local_rank.c_str());
    if (!rank.empty()) return static_cast<int>(std::strtol(rank.c_str(), nullptr, 10));
  }
  return std::nullopt;
}

void* cuda_driver_function(const char* name) {
  return cuda_driver().symbol(name);
}

namespace worker {

namespace {

bool has_own_code_for(const Device* device) {
  for (const auto& [name, path] : loaded_library_paths()) {
    if (is_gpu_driver(name) || is_beneath_mpi(name)) continue;
    if (device->has_code_in(path)) return true;
  }
  return device->has_code_in("/proc/self/exe");
}

}  // namespace

Device* needed_device(const WorkerOptions& options) {
  if (Device* device = device_for_backend(options.backend)) return device;
  static const auto by_its_code = environment_value("LOCKSTEP_NEEDS_GPU") == "0"
                                      ? devices().end()
                                      : std::ranges::find_if(devices(), has_own_code_for);
  return by_its_code == devices().end() ? nullptr : *by_its_code;
}

std::optional<MissingGpu> missing_gpu(const WorkerOptions& options) {
  Device* device = needed_device(options);
  std::optional<MissingGpu> missing = device == nullptr ? std::nullopt : device->missing();
  if (!registry().gpu_failure.empty()) missing = {registry().gpu_failure, true};
  if (device != nullptr && missing && options.backend != device->names().backend) {
    missing->reason +=
        "; if its " + device->names().code + " code is never run, set LOCKSTEP_NEEDS_GPU=0";
  }
  return missing;
}

void Gpu::query(protocol::Hello& hello) const {
  const Device::Description& gpu = device_.describe(current());
  hello.gpu = gpu.address;
  hello.gpu_arch = gpu.arch;
  hello.sees_throttling = device_.throttling(current()).has_value();
  if (hello.rank != 0) return;
  hello.hardware["gpu"] = gpu.name;
  hello.software.merge(device_.describe_driver());
}

protocol::Reply Gpu::watch(const std::function<protocol::Reply()>& take_turn) const {
  const std::string before = device_.throttling(current()).value_or("");
  protocol::Reply reply = take_turn();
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

GpuAwareness mpi_gpu_awareness(const std::string& backend, const std::string& library_version,
                               std::optional<bool> (*switch_named)(const char*)) {
  constexpr const char* overriding = "LOCKSTEP_GPU_AWARE_MPI";
  if (switch_of(overriding)) return by_switch(overriding);
  if (const std::string value = environment_value(overriding); !value.empty()) {
    throw std::invalid_argument(std::string(overriding) + " is '" + value + "'; it takes 1 or 0");
  }

  for (const char* host_backend : {"host", "Serial", "OpenMP", "Threads", "HPX"}) {
    if (backend == host_backend) return {true, "the buffers are in host memory"};
  }
  // These two crash on a device buffer unless they were switched on, whatever they were built for.
  const auto is = [&](const char* name) { return library_version.find(name) != std::string::npos; };
  if (is("CRAY MPICH")) return by_switch("MPICH_GPU_SUPPORT_ENABLED");
  if (is("Intel(R) MPI")) {
    const std::string level = environment_value("I_MPI_OFFLOAD");
    return {!level.empty() && level != "0",
            "I_MPI_OFFLOAD" + (level.empty() ? " is not set" : "=" + level)};
  }
  if (is("MVAPICH2")) return by_switch("MV2_USE_CUDA");
  // Open MPI 4 answers for its build, even when it has been switched off.
  for (const char* variable : {"OMPI_MCA_opal_cuda_support", "OMPI_MCA_mpi_cuda_support"}) {
    if (is("Open MPI") && backend == "Cuda" && switch_of(variable) == false) {
      return by_switch(variable);
    }
  }
  if (is("Open MPI") && backend == "Cuda" && switch_named != nullptr &&
      switch_named("opal_cuda_support") == false) {
    return {false, "opal_cuda_support is off"};  // A parameter file may have turned it off.
  }
  for (const char* query : queries_for(backend)) {
    if (const auto ask = reinterpret_cast<int (*)()>(::dlsym(RTLD_DEFAULT, query))) {
      const bool aware = ask() != 0;
      return {aware, std::string(query) + (aware ? " says yes" : " says no")};
    }
  }
  return {false, "this MPI cannot be asked"};
}

}  // namespace lockstep

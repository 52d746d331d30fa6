#include <dlfcn.h>

#include <lockstep/gpu.hpp>
#include <stdexcept>
#include <vector>

#include "base/text.hpp"

namespace lockstep {
namespace {

/// Nothing if the variable is unset or says neither.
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
    return {false, "opal_cuda_support is off"};  // By a parameter file, say.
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

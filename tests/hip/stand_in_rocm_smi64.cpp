// Stands in for ROCm SMI, with the types of its header. It has two GPUs, and the second is the
// runtime's first.
//
//   THROTTLE   that GPU's throttle status
//   PROCESSES  how many compute on it

#include <rocm_smi/rocm_smi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)

namespace {

uint32_t setting(const char* name) {
  return std::getenv(name) == nullptr ? 0 : std::strtoul(std::getenv(name), nullptr, 0);
}

}  // namespace

rsmi_status_t rsmi_init(uint64_t) {
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_version_str_get(rsmi_sw_component_t component, char* version, uint32_t length) {
  std::snprintf(version, length, "6.8.5");
  return component == RSMI_SW_COMP_DRIVER ? RSMI_STATUS_SUCCESS : RSMI_STATUS_INVALID_ARGS;
}

rsmi_status_t rsmi_num_monitor_devices(uint32_t* count) {
  *count = 2;
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_pci_id_get(uint32_t index, uint64_t* id) {
  *id = (0xc2 - index) << 8U;
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_gpu_metrics_info_get(uint32_t index, rsmi_gpu_metrics_t* metrics) {
  std::memset(metrics, 7, sizeof *metrics);
  metrics->throttle_status = index == 1 ? setting("THROTTLE") : 0;
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_compute_process_info_get(rsmi_process_info_t* processes, uint32_t* count) {
  *count = 2 * setting("PROCESSES");
  for (uint32_t i = 0; i < *count; ++i) processes[i].process_id = 100 + i;
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_compute_process_gpus_get(uint32_t process, uint32_t* gpus, uint32_t* count) {
  gpus[0] = process % 2;
  *count = 1;
  return RSMI_STATUS_SUCCESS;
}

// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)

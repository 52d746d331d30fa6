// Stands in for the HIP runtime, with the types and constants of its header.
//
//   GPUS    how many there are; 1 by default
//   BROKEN  makes it fail as with a driver that is too old

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

// It comes last, because it defines __noinline__ away, which the C++ library uses as an attribute.
#include <hip/hip_runtime_api.h>

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)

namespace {

int current = 0;
std::chrono::microseconds queued{0};

}  // namespace

/// A kernel, which runs only when somebody waits for it.
extern "C" void stand_in_launch(int microseconds) {  // NOLINT(misc-use-internal-linkage)
  queued += std::chrono::microseconds(microseconds);
}

hipError_t hipDeviceSynchronize() {
  const auto done = std::chrono::steady_clock::now() + queued;
  while (std::chrono::steady_clock::now() < done) continue;
  queued = {};
  return hipSuccess;
}

const char* hipGetErrorName(hipError_t error) {
  return error == hipErrorNoDevice ? "hipErrorNoDevice" : "hipErrorInsufficientDriver";
}

hipError_t hipGetDeviceCount(int* count) {
  if (std::getenv("BROKEN") != nullptr) return hipErrorInsufficientDriver;
  *count = std::getenv("GPUS") == nullptr ? 1 : std::stoi(std::getenv("GPUS"));
  return *count > 0 ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipSetDevice(int gpu) {
  current = gpu;
  return hipSuccess;
}

hipError_t hipGetDevice(int* gpu) {
  *gpu = current;
  return hipSuccess;
}

hipError_t hipDeviceGetName(char* name, int length, hipDevice_t) {
  std::snprintf(name, length, "Stand-in");
  return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char* address, int length, int gpu) {
  std::snprintf(address, length, "0000:%02x:00.0", 0xc1 + gpu);
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
  *properties = {};
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "gfx90a:sramecc+:xnack-");
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int) {
  *value = 4096;
  return attribute == hipDeviceAttributeL2CacheSize ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipRuntimeGetVersion(int* version) {
  *version = 60241134;
  return hipSuccess;
}

hipError_t hipMalloc(void** memory, std::size_t bytes) {
  *memory = std::malloc(bytes);
  return hipSuccess;
}

hipError_t hipMemset(void* memory, int value, std::size_t bytes) {
  std::memset(memory, value, bytes);
  return hipSuccess;
}

hipError_t hipFree(void* memory) {
  std::free(memory);
  return hipSuccess;
}

// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)

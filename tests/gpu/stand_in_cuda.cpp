// Stands in for libcuda.so.1. The toolkit's header supplies the names, types and constants, so
// whoever calls it wrongly is found out. Device memory is host memory.
//
//   GPUS      how many there are; 1 by default
//   EXCLUSIVE a file that only one process at a time can lock, to get a context
//   MIG         makes them slices of one card
//   MISMATCH  makes it fail as after half an upgrade
//   QUERY_US  what cuPointerGetAttributes costs more
//   KERNEL_US how long a kernel takes
//   GPU_FAULT makes cuCtxSynchronize fail once a kernel has run
//   GPU_LOG   a file that gets a line for each write of the GPU's memory
//   PTX_FILE  a file that gets the PTX of a module

#include <cuda.h>
#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <vector>

// NOLINTBEGIN(performance-no-int-to-ptr,readability-named-parameter,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)

struct CUctx_st {
  int device;
};

namespace {

int setting(const char* name, int fallback = 0) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : std::stoi(value);
}

CUcontext current = nullptr;
std::map<CUdeviceptr, unsigned> memory_types;
std::vector<std::uint64_t*> queued_kernels;  // They only run when somebody waits for them.
bool has_run = false;

void spend(std::chrono::microseconds cost) {
  const auto done = std::chrono::steady_clock::now() + cost;
  while (std::chrono::steady_clock::now() < done) continue;
}

void run_kernels() {
  static const std::chrono::microseconds each(setting("KERNEL_US"));
  if (!queued_kernels.empty()) spend(each * queued_kernels.size());
  for (std::uint64_t* counter : queued_kernels) ++*counter;
  has_run = has_run || !queued_kernels.empty();
  queued_kernels.clear();
}

CUresult allocate(void* place, std::size_t bytes, CUmemorytype type) {
  if (current == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  void* memory = std::malloc(bytes);
  memory_types[reinterpret_cast<CUdeviceptr>(memory)] = type;
  std::memcpy(place, &memory, sizeof memory);
  return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address) {
  memory_types.erase(address);
  std::free(reinterpret_cast<void*>(address));
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuInit(unsigned) {
  if (setting("MISMATCH", 0) > 0) return CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  return setting("GPUS", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  static const std::map<CUresult, const char*> names = {
      {CUDA_SUCCESS, "CUDA_SUCCESS"},
      {CUDA_ERROR_NO_DEVICE, "CUDA_ERROR_NO_DEVICE"},
      {CUDA_ERROR_INVALID_VALUE, "CUDA_ERROR_INVALID_VALUE"},
      {CUDA_ERROR_ILLEGAL_ADDRESS, "CUDA_ERROR_ILLEGAL_ADDRESS"}};
  *name = names.contains(error) ? names.at(error) : nullptr;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = 13010;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = setting("GPUS", 1);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return ordinal < setting("GPUS", 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  std::snprintf(name, length, "Stand-in GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char* address, int length, CUdevice device) {
  std::snprintf(address, length, "0000:%02X:00.0", setting("MIG") == 0 ? device : 0);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  std::memset(uuid, 0xa0 + device, sizeof *uuid);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  static const std::map<CUdevice_attribute, int> values = {
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 4096},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 8},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 6}};
  *value = values.at(attribute);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  if (const char* lock = std::getenv("EXCLUSIVE")) {
    if (::flock(::open(lock, O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) != 0)
      return CUDA_ERROR_DEVICE_UNAVAILABLE;
  }
  static CUctx_st primary;
  primary.device = device;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = current;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  if (current == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  *device = current->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  if (current == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  run_kernels();
  return has_run && setting("GPU_FAULT") != 0 ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  return allocate(address, bytes, CU_MEMORYTYPE_DEVICE);
}

CUresult cuMemAllocHost(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, CU_MEMORYTYPE_HOST);
}

CUresult cuMemFree(CUdeviceptr address) {
  return release(address);
}

CUresult cuMemFreeHost(void* pointer) {
  return release(reinterpret_cast<CUdeviceptr>(pointer));
}

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, std::size_t bytes) {
  std::memset(reinterpret_cast<void*>(address), value, bytes);
  if (const char* log = std::getenv("GPU_LOG")) {
    std::ofstream(log, std::ios::app) << "wrote " << bytes << '\n';
  }
  return CUDA_SUCCESS;
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
  run_kernels();
  std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
  return cuMemcpy(to, reinterpret_cast<CUdeviceptr>(from), bytes);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  return cuMemcpy(reinterpret_cast<CUdeviceptr>(to), from, bytes);
}

CUresult cuPointerGetAttribute(void* answer, CUpointer_attribute, CUdeviceptr address) {
  if (!memory_types.contains(address)) return CUDA_ERROR_INVALID_VALUE;
  *static_cast<CUmemoryPool*>(answer) = nullptr;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* wanted, void** answers,
                                CUdeviceptr address) {
  static const std::chrono::microseconds cost(setting("QUERY_US"));
  spend(cost);
  for (unsigned i = 0; i < count; ++i) {
    if (wanted[i] != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) continue;
    *static_cast<unsigned*>(answers[i]) =
        memory_types.contains(address) ? memory_types[address] : 0;
  }
  return CUDA_SUCCESS;
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle*, void*) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleLoadData(CUmodule*, const void* image) {
  if (const char* file = std::getenv("PTX_FILE"))
    std::ofstream(file) << static_cast<const char*>(image);
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule) {
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char*) {
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        unsigned, CUstream, void** arguments, void**) {
  queued_kernels.push_back(*static_cast<std::uint64_t**>(arguments[0]));
  return CUDA_SUCCESS;
}

// NOLINTEND(performance-no-int-to-ptr,readability-named-parameter,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)

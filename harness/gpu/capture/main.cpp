// This is lockstep-capture. Each project compiles this file for itself, so that occupancy comes
// from the calculator of the toolkit that compiles its kernels, and Lockstep itself needs none.

#include <cuda_occupancy.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "gpu/capture/launcher.hpp"
#include "gpu/capture/ptx.hpp"

namespace {

using namespace lockstep::capture;

constexpr std::size_t kibibyte = 1024;

/// The calculator has to be told these. They are the same for all GPUs of a compute capability.
cudaOccDeviceProp limits_of(const std::string& arch) {
  struct Multiprocessor {
    int threads;
    std::size_t shared_kibibytes;
  };
  static const std::map<int, Multiprocessor> known = {
      {50, {2048, 64}},   {52, {2048, 96}},   {53, {2048, 64}},   {60, {2048, 64}},
      {61, {2048, 96}},   {62, {2048, 64}},   {70, {2048, 96}},   {72, {2048, 96}},
      {75, {1024, 64}},   {80, {2048, 164}},  {86, {1536, 100}},  {87, {1536, 164}},
      {88, {1536, 100}},  {89, {1536, 100}},  {90, {2048, 228}},  {100, {2048, 228}},
      {101, {1536, 228}}, {103, {2048, 228}}, {110, {1536, 228}}, {120, {1536, 100}},
      {121, {1536, 100}}};
  const int number = arch_number(arch);
  const auto found = known.find(number);
  if (found == known.end())
    throw std::runtime_error("Lockstep does not know the limits of " + arch);

  cudaOccDeviceProp device;
  device.computeMajor = number / 10;
  device.computeMinor = number % 10;
  device.numSms = 1;
  device.warpSize = warp_size;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = found->second.threads;
  device.regsPerMultiprocessor = 65536;
  device.regsPerBlock = number == 53 || number == 62 ? 32768 : 65536;
  device.sharedMemPerBlock = 48 * kibibyte;
  device.sharedMemPerMultiprocessor = found->second.shared_kibibytes * kibibyte;
  device.reservedSharedMemPerBlock = number >= 80 ? kibibyte : 0;
  device.sharedMemPerBlockOptin =
      device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
  return device;
}

/// Says where several limits bind, the one that says most.
std::string limit_in(unsigned factors) {
  if ((factors & OCC_LIMIT_WARPS) != 0) return "warps";
  if ((factors & OCC_LIMIT_REGISTERS) != 0) return "registers";
  if ((factors & OCC_LIMIT_SHARED_MEMORY) != 0) return "shared memory";
  return (factors & OCC_LIMIT_BLOCKS) != 0 ? "blocks" : "barriers";
}

void calculate(CompiledKernel& kernel) {
  const cudaOccDeviceProp device = limits_of(kernel.arch);
  const cudaOccDeviceState state;
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = device.maxThreadsPerBlock;
  function.numRegs = kernel.registers;
  function.sharedSizeBytes = kernel.shared_bytes;
#if __CUDA_OCC_MAJOR__ >= 10
  function.numBlockBarriers = kernel.barriers;
#endif

  kernel.threads_per_multiprocessor = device.maxThreadsPerMultiprocessor;
  for (int threads = warp_size; threads <= device.maxThreadsPerBlock; threads += warp_size) {
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, threads, 0) !=
        CUDA_OCC_SUCCESS) {
      throw std::runtime_error("the toolkit's occupancy calculator does not know " + kernel.arch);
    }
    kernel.max_blocks = std::min(result.blockLimitBlocks, result.blockLimitSharedMem);
    kernel.residency.push_back(
        {result.activeBlocksPerMultiprocessor, limit_in(result.limitingFactors)});
  }
}

}  // namespace

int main(int argc, char** argv) {
  return launcher_main(argc, argv, calculate);
}

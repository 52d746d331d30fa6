// Prints the block sizes that Kokkos's own code picks on an H100, which it can do without one:
// first KOKKOS_VERSION, then lines of registers, the bounds' threads and blocks, and the size.

#include <algorithm>
#include <cstdio>

#include "common/kokkos.hpp"

#ifdef KOKKOS_ENABLE_CUDA

namespace {

template <unsigned Threads, unsigned Blocks>
void print_sizes() {
  cudaDeviceProp gpu{};
  gpu.major = 9;
  gpu.warpSize = 32;
  gpu.regsPerBlock = gpu.regsPerMultiprocessor = 65536;
  gpu.maxThreadsPerBlock = 1024;
  gpu.maxThreadsPerMultiProcessor = 2048;
  gpu.maxBlocksPerMultiProcessor = 32;
  gpu.sharedMemPerBlock = gpu.sharedMemPerBlockOptin = gpu.sharedMemPerMultiprocessor = 49152;
  for (int registers = 8; registers <= 255; ++registers) {
    cudaFuncAttributes kernel{};
    kernel.numRegs = registers;
    kernel.maxThreadsPerBlock = std::min(1024, 4 * 32 * (16384 / ((registers + 7) / 8 * 256)));
    const int size = Kokkos::Impl::cuda_deduce_block_size(
        false, gpu, kernel, [](int /*size*/) { return std::size_t{0}; },
        Kokkos::LaunchBounds<Threads, Blocks>());
    std::printf("%d %u %u %d\n", registers, Threads, Blocks, size);
  }
}

}  // namespace

int main() {
  std::printf("%d\n", KOKKOS_VERSION);
  print_sizes<0, 0>();
  print_sizes<1024, 1>();
  print_sizes<512, 1>();
  print_sizes<256, 0>();
  print_sizes<256, 3>();
  print_sizes<128, 4>();
  print_sizes<64, 16>();
}

#endif

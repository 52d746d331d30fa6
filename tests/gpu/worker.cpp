// A worker that takes itself for a CUDA one, to run on the stand-in driver. It has the driver cases
// of lockstep-kernels, and these:
//
//   tuned/...    launch configurations with fixed times
//   plain        a Google Benchmark case that leaves a kernel running
//   loop         the same, by the usual clock
//   stepped/...  lockstep::measure cases that do, and name no way to wait for it

#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <lockstep/measure.hpp>
#include <thread>

#include "driver/api.hpp"

#ifdef WITH_MPI
#include <lockstep/mpi.hpp>
#endif

namespace {

using namespace lockstep::kernels::driver;

void launch(const Word& counter) {
  CUdeviceptr address = counter.address();
  std::array<void*, 1> arguments = {&address};
  LOCKSTEP_DRIVER(cuLaunchKernel)(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr);
}

void plain(benchmark::State& state) {
  static const Word& counter = *new Word(Memory::device);
  for ([[maybe_unused]] auto _ : state) {
    launch(counter);
    state.SetIterationTime(0.001);
  }
}

BENCHMARK(plain)->UseManualTime();

void loop(benchmark::State& state) {
  static const Word& counter = *new Word(Memory::device);
  for ([[maybe_unused]] auto _ : state) launch(counter);
}

BENCHMARK(loop);

void stepped(benchmark::State& state) {
  const Word counter(Memory::device);
  std::uint64_t launches = 0;
  lockstep::MeasureOptions options;
  options.attributes = {
      {"kernel", "Force"}, {"registers", "160"}, {"block_size", "128"}, {"occupancy", "0.25"}};
  if (const char* share = std::getenv("AT_LAUNCH"))
    options.attributes["occupancy_at_launch"] = share;
  options.verify = [&] {  // Past the driver, which would wait first.
    if (*counter.pointer() != launches) throw std::runtime_error("a kernel is still running");
  };
  lockstep::measure(
      state,
      [&] {
        launch(counter);
        ++launches;
        std::this_thread::sleep_for(std::chrono::microseconds(300));
        if (const char* log = std::getenv("GPU_LOG")) std::ofstream(log, std::ios::app) << "step\n";
      },
      options);
}

void tuned(benchmark::State& state, double seconds) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(seconds);
}

void use_gpu(int rank_on_node) {
  const std::optional<int> gpu = lockstep::choose_gpu(rank_on_node);
  if (!gpu) return;
  const char* for_kokkos = std::getenv("KOKKOS_DEVICE_ID");
  std::ofstream("rank-" + std::to_string(rank_on_node))
      << *gpu << ' ' << (for_kokkos == nullptr ? "unset" : for_kokkos) << '\n';
  if (std::getenv("KOKKOS_MAP_DEVICE_ID_BY") == nullptr) return;
  CUcontext context = nullptr;  // The choice is left to Kokkos then, which this stands in for.
  require(LOCKSTEP_DRIVER(cuDevicePrimaryCtxRetain)(&context, *gpu));
  require(LOCKSTEP_DRIVER(cuCtxSetCurrent)(context));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test.
  lockstep::add_case("stepped/bounds:default", stepped);
  lockstep::add_case("stepped/bounds:256x3", stepped);
  benchmark::RegisterBenchmark("tuned/bounds:default", tuned, 0.0101)->UseManualTime();
  benchmark::RegisterBenchmark("tuned/bounds:1024x1", tuned, 0.0157)->UseManualTime();
  benchmark::RegisterBenchmark("tuned/bounds:256x3", tuned, 0.0100)->UseManualTime();
  lockstep::WorkerOptions options;
  options.backend = "Cuda";
  options.min_time = 0.05;
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  use_gpu(lockstep::mpi_rank_on_node());
  options.ranks = lockstep::mpi_ranks();
  const int code = lockstep::worker_main(argc, argv, options);
  MPI_Finalize();
  return code;
#else
  use_gpu(0);
  return lockstep::worker_main(argc, argv, options);
#endif
}

// A worker for the stand-in HIP runtime. Its cases launch kernels of KERNEL_US, and never wait.

#include <dlfcn.h>

#include <cstdlib>
#include <lockstep/gpu.hpp>
#include <lockstep/measure.hpp>

namespace {

void launch() {
  static const auto stand_in = reinterpret_cast<void (*)(int)>(
      ::dlsym(::dlopen("libamdhip64.so", RTLD_NOW), "stand_in_launch"));
  static const int microseconds =
      std::getenv("KERNEL_US") == nullptr ? 100 : std::stoi(std::getenv("KERNEL_US"));
  stand_in(microseconds);
}

void plain(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) launch();
}

void stepped(benchmark::State& state) {
  lockstep::measure(state, launch);
}

BENCHMARK(plain);
BENCHMARK(stepped);

}  // namespace

int main(int argc, char** argv) {
  lockstep::choose_gpu("HIP", lockstep::launchers_rank_on_node().value_or(0));
  lockstep::WorkerOptions options;
  options.backend = "HIP";
  options.min_time = 0.02;
  return lockstep::worker_main(argc, argv, options);
}

// SYCL without Kokkos. Only the last case says how to wait for its queue.

#include <lockstep/measure.hpp>
#include <sycl/sycl.hpp>

namespace {

void launch(sycl::queue& queue) {
  queue.single_task([] {});
}

void plain(benchmark::State& state) {
  sycl::queue queue;
  for ([[maybe_unused]] auto _ : state) launch(queue);
  queue.wait();
}

void stepped(benchmark::State& state, bool waits) {
  sycl::queue queue;
  lockstep::MeasureOptions options;
  if (waits) options.synchronize = [&] { queue.wait(); };
  lockstep::measure(
      state, [&] { launch(queue); }, options);
}

BENCHMARK(plain);
BENCHMARK_CAPTURE(stepped, careless, false);
BENCHMARK_CAPTURE(stepped, waiting, true);

}  // namespace

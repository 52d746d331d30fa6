// Cases that launch a kernel and never wait for it, in each way that a case can be timed. WORK
// scales the kernel.

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <lockstep/measure.hpp>

namespace {

class Relaxation {
 public:
  void launch() const { Kokkos::parallel_for("relax", values_.size(), *this); }

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int sweep = 0; sweep < sweeps_; ++sweep) values_(i) = 1 / (1 + values_(i));
  }

 private:
  Kokkos::View<double*> values_{"values", 4096};
  int sweeps_ = 400 * std::stoi(std::getenv("WORK") == nullptr ? "1" : std::getenv("WORK"));
};

void plain(benchmark::State& state) {
  const Relaxation relaxation;
  relaxation.launch();
  for ([[maybe_unused]] auto _ : state) relaxation.launch();
}

void paused(benchmark::State& state) {
  const Relaxation relaxation;
  for ([[maybe_unused]] auto _ : state) {
    relaxation.launch();
    state.PauseTiming();
    Kokkos::fence();
    state.ResumeTiming();
  }
}

void manual(benchmark::State& state) {
  const Relaxation relaxation;
  for ([[maybe_unused]] auto _ : state) {
    const Kokkos::Timer timer;
    relaxation.launch();
    state.SetIterationTime(timer.seconds());
  }
}

void stepped(benchmark::State& state) {
  const Relaxation relaxation;
  lockstep::measure(state, [&] { relaxation.launch(); });
}

BENCHMARK(plain);
BENCHMARK(paused);
BENCHMARK(manual)->UseManualTime();
BENCHMARK(stepped);

}  // namespace

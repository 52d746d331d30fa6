// A case for each of ten causes of a slowdown, which the new build has and the old one lacks.
//
//   OTHER_WORK  how many units of unchanged work each step has beside that, which sets its size

#include <cstdint>

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <lockstep/measure.hpp>
#include <lockstep/mpi.hpp>
#include <vector>

#include "solver.hpp"

#if PLANTED
#define INLINE_IF_OLD [[gnu::noinline]]
#else
#define INLINE_IF_OLD inline
#endif

namespace {

using Doubles = Kokkos::View<double*, Kokkos::HostSpace>;
using Range = Kokkos::RangePolicy<Kokkos::Serial, Kokkos::IndexType<int>>;
constexpr int size = 2048;

Doubles filled(int count = size) {
  Doubles values("values", count);
  Kokkos::deep_copy(values, 1.5);
  return values;
}

/// Each unit waits for the last, so its time does not depend on where the code lies.
[[gnu::noinline]] double chain(double value, long units) {
  for (long i = 0; i < units; ++i) value = value * 0.999 + 0.5;
  benchmark::DoNotOptimize(value);
  return value;
}

struct OtherWork {
  long units;
  void operator()(int i) const {
    double value = i;
    for (long unit = 0; unit < units; ++unit) value = value * 0.998 + 0.25;
    benchmark::DoNotOptimize(value);
  }
};

void other_work() {
  static const char* const given = std::getenv("OTHER_WORK");
  static const long units = given == nullptr ? 0 : std::strtol(given, nullptr, 10);
  Kokkos::parallel_for("other work", Range(0, 1), OtherWork{units});
}

INLINE_IF_OLD double pair_energy(double distance) {
  return distance * distance * (distance - 1.25);
}

struct PairForce {
  Doubles distances = filled();
  Doubles energies = filled();
  void operator()(int i) const { energies(i) = pair_energy(distances(i)); }
};

[[gnu::noinline]] void scale(std::vector<float>& to, const std::vector<float>& from) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    if (planted && from[i] < 0) break;
    to[i] = 3 * from[i] + 1;
  }
}

struct Histogram {
  Doubles bins = filled();
  void operator()(int i) const {
    double& bin = bins(i * 7 % size);
    if (planted)
      Kokkos::atomic_add(&bin, 1.0);
    else
      bin += 1;
  }
};

[[gnu::noinline]] void visit_neighbors(std::vector<int>& kept) {
  for (int atom = 0; atom < 100; ++atom) {
    std::vector<int> fresh;
    std::vector<int>& list = planted ? fresh : kept;
    list.clear();
    list.push_back(atom);
    benchmark::DoNotOptimize(list.data());
  }
}

template <class Step>
void add_measured(const std::string& name, Step (*set_up)()) {
  lockstep::add_case(name, [set_up](benchmark::State& state) {
    Step step = set_up();
    lockstep::measure(state, [&] {
      other_work();
      step();
    });
  });
}

template <class Step>
void add_plain_loop(const std::string& name, Step (*set_up)()) {
  benchmark::RegisterBenchmark(name.c_str(), [set_up](benchmark::State& state) {
    chain(1, planted ? 100'000 : 0);  // A set-up that grew is no cause.
    Step step = set_up();
    for ([[maybe_unused]] auto _ : state) {
      other_work();
      step();
    }
  });
}

void sum_over_ranks() {
  double value = 1;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void add_cases_of_one_process() {
  add_measured(
      "none", +[] { return [] {}; });
  add_measured(
      "inlining", +[] {
        return [force = PairForce()] { Kokkos::parallel_for("pair force", Range(0, size), force); };
      });
  add_plain_loop(
      "vectorization", +[] {
        return [to = std::vector<float>(size), from = std::vector<float>(size, 1)]() mutable {
          scale(to, from);
        };
      });
  add_measured(
      "fence", +[] {
        return [] {
          for (int i = 0; i < (planted ? 300 : 100); ++i) Kokkos::fence();
        };
      });
  add_plain_loop(
      "deep_copy", +[] {
        return [to = filled(8 * size), from = filled(8 * size)] {
          for (int i = 0; i < (planted ? 3 : 1); ++i) Kokkos::deep_copy(to, from);
        };
      });
  add_plain_loop(
      "allocation",
      +[] { return [kept = std::vector<int>(1)]() mutable { visit_neighbors(kept); }; });
  add_measured(
      "atomic", +[] {
        return [histogram = Histogram()] {
          Kokkos::parallel_for("histogram", Range(0, size), histogram);
        };
      });
  add_plain_loop(
      "calls", +[] {
        return [] {
          double value = 1;
          for (int i = 0; i < (planted ? 4 : 2); ++i) value = chain(value, 500);
        };
      });
  add_measured(
      "library", +[] { return [values = filled()] { relax(values.data(), size); }; });
}

void add_cases_of_ranks() {
  add_measured(
      "mpi_call", +[] {
        return [] {
          for (int i = 0; i < (planted ? 20 : 0); ++i) sum_over_ranks();
          MPI_Barrier(MPI_COMM_WORLD);
        };
      });
  add_measured(
      "imbalance", +[] {
        const long shift = lockstep::mpi_ranks().rank == 1 ? 4000 : -4000;
        return [units = 5000 + (planted ? shift : 0)] {
          chain(1, units);
          MPI_Barrier(MPI_COMM_WORLD);
        };
      });
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an abort says enough here.
int main(int argc, char** argv) {
  // Starting MPI takes a third of a second, so only cases under a launcher pay for it.
  const bool has_ranks = std::getenv("WITH_MPI") != nullptr;
  if (has_ranks) MPI_Init(&argc, &argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  add_cases_of_one_process();
  add_cases_of_ranks();
  const int code = lockstep::worker_main(
      argc, argv, {has_ranks ? lockstep::mpi_ranks() : lockstep::Ranks(), "Serial", 0.05});
  if (has_ranks) MPI_Finalize();
  return code;
}

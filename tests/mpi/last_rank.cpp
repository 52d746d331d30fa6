// An MPI worker with one case in which only the last rank runs a function that returns COST.

#include <lockstep/measure.hpp>
#include <lockstep/mpi.hpp>

namespace {

[[gnu::noinline]] double cost_of_last_rank() {
  volatile double cost = COST;
  return cost;
}

bool is_last() {
  const lockstep::Ranks ranks = lockstep::mpi_ranks();
  return ranks.rank == ranks.size - 1;
}

void even(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(0.01);
}
BENCHMARK(even)->UseManualTime();

void uneven(benchmark::State& state) {
  const double seconds = is_last() ? 0.01 * cost_of_last_rank() : 0.01;
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(seconds);
}
BENCHMARK(uneven)->UseManualTime();

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int code = lockstep::worker_main(argc, argv, {lockstep::mpi_ranks()});
  MPI_Finalize();
  return code;
}

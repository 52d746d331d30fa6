// An MPI worker whose environment says how its ranks misbehave.
//
//   FAULT  what the last rank does: lag, hoard, hang, stop, die, or get from the first rank late
//   SHOW   a variable; the attribute "seen" has each rank's value of it
//   RAIL   the adapter under $LOCKSTEP_SYSFS whose counters this rank's work raises
//   PLAIN  if set, main calls Google Benchmark's functions in place of worker_main

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <lockstep/measure.hpp>
#include <lockstep/mpi.hpp>
#include <utility>

namespace {

std::string setting(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::string on_every_rank(const std::string& value, int ranks) {
  constexpr int width = 64;
  std::string own = value;
  own.resize(width);
  std::string all(static_cast<std::size_t>(width) * ranks, '\0');
  MPI_Allgather(own.data(), width, MPI_CHAR, all.data(), width, MPI_CHAR, MPI_COMM_WORLD);
  std::string joined;
  for (std::size_t at = 0; at < all.size(); at += width) joined += &all[at] + std::string(";");
  return joined;
}

/// One rank at a time, since they may share an adapter.
void raise_counters(const lockstep::Ranks& ranks) {
  for (int rank = 0; rank < ranks.size; ++rank) {
    ranks.barrier();
    if (rank != ranks.rank) continue;
    for (const char* counter : {"port_xmit_data", "port_rcv_data"}) {
      const std::string path = setting("LOCKSTEP_SYSFS") + "/class/infiniband/" + setting("RAIL") +
                               "/ports/1/counters/" + counter;
      std::int64_t words = 0;
      std::ifstream(path) >> words;
      std::ofstream(path) << words + 250000 << '\n';
    }
  }
}

void get_late(benchmark::State& state, const lockstep::Ranks& ranks) {
  std::vector<char> bytes(1 << 20);
  const auto size = static_cast<int>(bytes.size());
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_create(bytes.data(), size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  lockstep::measure(state, [&] {
    if (ranks.rank != ranks.size - 1) return;
    ::usleep(20000);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Get(bytes.data(), size, MPI_BYTE, 0, 0, size, MPI_BYTE, window);
    MPI_Win_unlock(0, window);
  });
  MPI_Win_free(&window);
}

void work(benchmark::State& state, const lockstep::Ranks& ranks) {
  const std::string fault = ranks.rank == ranks.size - 1 ? setting("FAULT") : "";
  std::vector<char> hoard(fault == "hoard" ? 64 << 20 : 1, 1);
  benchmark::DoNotOptimize(hoard.data());
  lockstep::MeasureOptions options;
  options.attributes["seen"] = on_every_rank(setting(setting("SHOW")), ranks.size);
  if (!setting("RAIL").empty()) raise_counters(ranks);
  bool is_first = true;  // That step is part of the set-up.
  const auto step = [&] {
    if (std::exchange(is_first, false)) return;
    while (fault == "hang") ::pause();
    if (fault == "stop") std::raise(SIGSTOP);
    if (fault == "die") std::raise(SIGKILL);
    ::usleep(fault == "lag" ? 20000 : 2000);
  };
  lockstep::measure(state, step, options);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const lockstep::Ranks ranks = lockstep::mpi_ranks();
  const auto body = setting("FAULT") == "get" ? get_late : work;
  lockstep::add_case("mpi/work", [&](benchmark::State& state) { body(state, ranks); });
  int code = 0;
  if (setting("PLAIN").empty()) {
    code = lockstep::worker_main(argc, argv, {ranks});
  } else {
    benchmark::Initialize(&argc, argv);
    lockstep::set_worker_options({ranks});
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
  }
  MPI_Finalize();
  return code;
}

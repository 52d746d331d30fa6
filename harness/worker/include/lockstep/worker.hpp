#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lockstep {

/// This holds the processes that run a worker together. The default is one, alone; see
/// <lockstep/mpi.hpp>.
struct Ranks {
  int rank = 0;
  int size = 1;
  std::function<void()> barrier = [] {};
  std::function<double(double)> max = [](double value) { return value; };
  /// Gives the names of the settings that the message-passing library knows, or nothing if it
  /// cannot tell.
  std::function<std::vector<std::string>()> tunables = [] { return std::vector<std::string>(); };
};

struct WorkerOptions {
  Ranks ranks;
  std::string backend = "host";  ///< It is part of a baseline's key, such as "OpenMP" or "Cuda".

  /// This is the default of --benchmark_min_time, in seconds. A verdict covers as long a run.
  double min_time = 0.5;

  /// Waits for all work on the device. It is needed only where neither Kokkos::fence nor the CUDA
  /// or HIP runtime can, as with a SYCL queue of the program's own.
  std::function<void()> synchronize{};
};

/// This is a worker's whole main function. Under the lockstep command it serves turns. Otherwise it
/// is Google Benchmark's main, with the one more flag --large.
int worker_main(int argc, char** argv);
int worker_main(int argc, char** argv, const WorkerOptions& options);

/// It is for a main that calls benchmark::RunSpecifiedBenchmarks in place of worker_main. Call it
/// before that.
void set_worker_options(const WorkerOptions& options);

/// Adds a fact to the fingerprint, such as a library's version. Call it before worker_main.
void note(const std::string& name, const std::string& value);

/// Notes KOKKOS_VERSION, if the program has Kokkos. Lockstep's CMake targets call it.
void note_kokkos(int version);

enum class Size { normal, large };  ///< Large cases run only with --large.

/// Registers a benchmark whose body sets up, then calls lockstep::measure. Unlike BENCHMARK, it
/// keeps ranks in agreement when the worker runs alone, and turns exceptions into verdicts.
void add_case(const std::string& name, std::function<void(benchmark::State&)> body,
              Size size = Size::normal);

/// This is thrown by a case that cannot run here, on all ranks alike. Any other exception fails the
/// case.
class Skip : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lockstep

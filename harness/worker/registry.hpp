#pragma once

#include <atomic>
#include <cstdint>
#include <lockstep/worker.hpp>
#include <map>
#include <vector>

#include "base/text.hpp"
#include "worker/device_wait.hpp"

namespace lockstep::worker {

class Session;

struct AddedCase {
  std::string name;
  std::function<void(benchmark::State&)> body;
  Size size;
};

/// This is a benchmark's call of Iterations.
struct FixedIterations {
  std::int64_t count = 0;
  void* (*set)(void* benchmark, std::int64_t count) = nullptr;
};

/// This holds what a worker's free functions share. Google Benchmark calls cases with no context of
/// ours.
struct Registry {
  std::vector<AddedCase> cases;
  std::map<void*, FixedIterations> fixed_iterations;
  Properties notes;
  Ranks ranks;
  WorkerOptions options;       ///< They are those of a main that does not call worker_main.
  bool is_in_control = false;  ///< Lockstep itself is what calls Google Benchmark.
  Session* session = nullptr;  ///< It is null when the worker runs alone.
  int chosen_gpu = 0;
  std::string gpu_failure;  ///< This says why that GPU could not be had.
  DeviceWait device;
  bool is_measuring = false;  ///< It is true within lockstep::measure.
  std::atomic<bool> loop_has_waited = false;
  std::atomic<bool> any_failed = false;
};

Registry& registry();

/// Hands the added cases to Google Benchmark, which puts this suffix on their names.
void register_added_cases(bool with_large);
inline constexpr std::string_view added_case_suffix = "/manual_time";

/// Runs part of a case, and reports a Skip or any other exception as its outcome.
void run_guarded(benchmark::State& state, const std::function<void()>& part);

}  // namespace lockstep::worker

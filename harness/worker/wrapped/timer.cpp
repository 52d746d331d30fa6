// Google Benchmark's timer knows nothing of devices. The linker's --wrap puts these functions
// before its own, so that a plain loop's clock waits whenever it starts or stops.

#include <benchmark/benchmark.h>

#include <chrono>

#include "worker/registry.hpp"
#include "worker/session.hpp"

namespace {

using benchmark::State;
using lockstep::worker::registry;

/// lockstep::measure does its own waiting.
bool has_to_wait() {
  return registry().device.wait && !registry().is_measuring;
}

/// The result is null unless Lockstep is taking turns of a plain loop.
lockstep::worker::ManualTimeMeter* manual_meter() {
  const bool is_plain_loop = registry().session != nullptr && !registry().is_measuring;
  return is_plain_loop ? &registry().session->manual_meter() : nullptr;
}

void fail(State* state, const char* reason) {
  registry().any_failed = true;
  state->SkipWithError(reason);
}

/// Returns how long that took.
double wait_for_device(State* state) {
  if (!has_to_wait()) return 0;
  const auto start = std::chrono::steady_clock::now();
  try {
    registry().device.wait();
  } catch (const std::exception& error) {  // It must not pass through Google Benchmark.
    fail(state, error.what());
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void wait_before_stopping(State* state) {
  if (has_to_wait() && registry().session != nullptr) {
    registry().session->profiler().tell(lockstep::worker::Profiler::stop_counts);
  }
  wait_for_device(state);
}

/// They are those of the work that was still running when the case read its own clock.
double unfinished_seconds(State* state) {
  constexpr double jitter = 2e-6;
  const double first = wait_for_device(state);
  const double when_idle = wait_for_device(state);
  return first > 3 * when_idle + jitter ? first - when_idle : 0;
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
void real_start(State* state) asm("__real__ZN9benchmark5State16StartKeepRunningEv");
void wrapped_start(State* state) asm("__wrap__ZN9benchmark5State16StartKeepRunningEv");
void real_finish(State* state) asm("__real__ZN9benchmark5State17FinishKeepRunningEv");
void wrapped_finish(State* state) asm("__wrap__ZN9benchmark5State17FinishKeepRunningEv");
void real_pause(State* state) asm("__real__ZN9benchmark5State11PauseTimingEv");
void wrapped_pause(State* state) asm("__wrap__ZN9benchmark5State11PauseTimingEv");
void real_resume(State* state) asm("__real__ZN9benchmark5State12ResumeTimingEv");
void wrapped_resume(State* state) asm("__wrap__ZN9benchmark5State12ResumeTimingEv");
void real_set(State* state, double seconds) asm("__real__ZN9benchmark5State16SetIterationTimeEd");
void wrapped_set(State* state,
                 double seconds) asm("__wrap__ZN9benchmark5State16SetIterationTimeEd");
// NOLINTEND(misc-use-internal-linkage)

void wrapped_start(State* state) {
  wait_for_device(state);
  real_start(state);
  if (auto* meter = manual_meter()) meter->start_loop();
}

void wrapped_finish(State* state) {
  wait_before_stopping(state);
  real_finish(state);
  if (auto* meter = manual_meter()) meter->finish_loop();
  registry().loop_has_waited = true;
  const std::string& obstacle = registry().device.obstacle;
  if (!obstacle.empty() && !registry().is_measuring) fail(state, obstacle.c_str());
}

void wrapped_pause(State* state) {
  wait_before_stopping(state);
  if (!state->error_occurred()) real_pause(state);
}

void wrapped_resume(State* state) {
  wait_for_device(state);
  if (!state->error_occurred()) real_resume(state);
}

void wrapped_set(State* state, double seconds) {
  if (has_to_wait()) seconds += unfinished_seconds(state);
  real_set(state, seconds);
  if (auto* meter = manual_meter()) meter->add_iteration(seconds);
}

#pragma once

#include <cstdint>
#include <functional>
#include <lockstep/phase_clock.hpp>
#include <lockstep/worker.hpp>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

namespace lockstep {

struct MeasureOptions {
  /// Checks the answer after the timed steps, and throws if it is wrong.
  std::function<void()> verify;

  /// Waits for a device, before the clock starts and before it stops. Without this, the clock
  /// waits for all of the worker's device.
  std::function<void()> synchronize;

  /// It is for work whose steps differ: `rewind` restores a snapshot, untimed, after every
  /// `replay_steps` steps, so that both sides always time the same ones.
  std::function<void()> rewind;
  std::int64_t replay_steps = 0;

  PhaseClock* phases = nullptr;

  /// Raise it when the case does other work than before. It is then `new`, not `slower`.
  int revision = 1;

  /// This says what really happened, as against what the name asks for. docs/workers.md lists the
  /// attributes that reports use.
  std::map<std::string, std::string> attributes;

  /// This says how many iterations one step is, such as the messages of a window.
  std::int64_t iterations_per_step = 1;

  /// Times each step alone, from an untimed barrier.
  bool barrier_before_each_step = false;

  /// This rank has no part in the steps, so it is left out of the spread over the ranks.
  bool bystander = false;

  /// This is the least slowdown that counts, as a fraction, for a case that varies more or less
  /// than most. 0 is the default. --threshold and lockstep.toml go before it.
  double threshold = 0;

  /// This says how long a turn should last; 0 lets Lockstep choose. Messages vary more between
  /// launches than between turns, so they do well with 0.001.
  double turn_seconds = 0;
};

namespace detail {

/// Runs at least one and at most `count` steps of one kind; lowers `count` to the number run.
using Steps = std::function<std::string_view(std::int64_t& count)>;

void measure(benchmark::State& state, const Steps& steps, const MeasureOptions& options);

}  // namespace detail

/// Times `step` in place of the loop `for (auto _ : state)`. The set-up before it runs once a
/// launch, not once a turn.
///
/// If some steps cost more than others, `step` returns its kind as a string literal, such as
/// "rebuild". Each kind is then compared apart, and a rare costly one is not taken for noise.
template <class Step>
void measure(benchmark::State& state, Step&& step, const MeasureOptions& options = {}) {
  detail::measure(
      state,
      [&step](std::int64_t& count) -> std::string_view {
        using Kind = std::invoke_result_t<Step&>;
        if constexpr (std::is_same_v<Kind, const char*> || std::is_same_v<Kind, std::string_view>) {
          count = 1;
          return step();
        } else {
          for (std::int64_t i = count; i > 0; --i) step();
          return "step";
        }
      },
      options);
}

}  // namespace lockstep

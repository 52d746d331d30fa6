#include "worker/plain_loop.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "worker/data_shift.hpp"
#include "worker/idle.hpp"
#include "worker/registry.hpp"
#include "worker/shortened_case.hpp"
#include "worker/time_slots.hpp"

namespace lockstep::worker {
namespace {

using protocol::Reply;
using protocol::Sharing;

/// This says how near its CPU time must be to its time, for the one to stand for the other.
constexpr double cpu_tolerance = 0.05;

Reply sampled(const Sample& sample) {
  Reply reply{Reply::Kind::sampled};
  reply.turn["step"] = sample;
  return reply;
}

}  // namespace

BenchmarkRun PlainLoop::run_first(std::int64_t fewer_iterations, Reply& ready) {
  constexpr double nearly_all = 0.99;
  if (own_iterations(name_)) registry().ranks.barrier();  // This run may be its figure.
  protocol::Request first;
  first.iterations = 1;
  first.seconds = 0;
  first.own_iterations = fewer_iterations;
  Metered metered = run_metered(first, false);
  ready.is_shortened = metered.is_shortened;
  // A launch that starts beside the other side cannot learn what manual time leaves out.
  if (add_delays(metered) && metered.run.sample.seconds > nearly_all * metered.run.cpu_seconds)
    ready.sharing = sharing_of(metered);
  return metered.run;
}

Reply PlainLoop::take_turn(const protocol::Request& turn) {
  registry().ranks.barrier();
  return turn.sharing == Sharing::none ? run_alone(turn) : run_beside_others(turn);
}

PlainLoop::Metered PlainLoop::run_metered(const protocol::Request& turn, bool is_paused) {
  const ShortenedCase shortened(name_, turn.own_iterations);
  if (is_timed_manually(name_)) manual_meter_.begin_turn(is_paused);
  Metered metered;
  const auto run = [&] {
    meter_.lap();
    metered = {run_benchmark(shortened.name(), turn.iterations, turn.seconds),
               meter_.lap(),
               {},
               shortened.is_shortened()};
  };
  // Each turn has its own set-up, which must get the same addresses as the others. A copy of `run`
  // would lie on the heap, and could keep that from shrinking.
  with_data_shifted(data_offset_, std::ref(run));
  const std::optional<double> delay = manual_meter_.end_turn(metered.run.repetitions);
  if (is_timed_manually(name_))
    manual_meter_.compare_clocks(metered.run.sample.seconds, metered.use.wall);
  // The meter follows one thread, and the time of several is their mean.
  if (metered.run.threads == 1) metered.manual_delay = delay;
  return metered;
}

/// Notes in the sample what its timed part lost. It gives false if that was not timed by the host's
/// clock.
bool PlainLoop::add_delays(Metered& metered) const {
  const auto& [run, use, manual_delay, is_shortened] = metered;
  Sample& sample = metered.run.sample;
  if (manual_meter_.has_outrun_host_clock() || sample.seconds >= use.wall ||
      run.cpu_seconds <= sample.seconds / 50)
    return false;
  // The meter sees the set-up too. Only what the loop itself spent off its CPU can have been lost.
  double lost = sample.seconds - run.cpu_seconds;
  // Without its own meter, all that can have fallen outside manual time is taken to have done so.
  if (is_timed_manually(name_))
    lost = manual_delay.value_or(use.queued - (use.wall - sample.seconds));
  lost = std::clamp(lost, 0.0, std::max(use.queued, 0.0));
  sample.delay = use.outside_part(lost);
  sample.self_contention = lost - sample.delay;
  return true;
}

Sharing PlainLoop::sharing_of(const Metered& metered) const {
  const auto& [run, use, manual_delay, is_shortened] = metered;
  const double running = run.sample.seconds - run.sample.delay;
  const bool can_tell_own_time =
      is_timed_manually(name_) ? manual_delay && manual_meter_.knows_untimed_part()
                               : std::abs(run.cpu_seconds - running) < cpu_tolerance * running;
  if (use.slept || !can_tell_own_time) return Sharing::none;
  const bool one_thread =
      team_size() == 1 && registry().ranks.size == 1 && use.helpers < cpu_tolerance * use.own;
  return one_thread ? Sharing::one_cpu : Sharing::slots;
}

Reply PlainLoop::run_alone(const protocol::Request& turn) {
  Metered metered = run_metered(turn, false);
  if (metered.run.status != Status::measured) return {Reply::Kind::failed, metered.run.reason};

  const bool by_host_clock = add_delays(metered);
  Reply reply = sampled(metered.run.sample);
  if (by_host_clock) reply.sharing = sharing_of(metered);
  return reply;
}

/// The loop's own clock runs on while another side has the CPU. So its time is its CPU time, and
/// whatever else it waited for, which in short turns was nothing.
Reply PlainLoop::run_beside_others(protocol::Request turn) {
  std::optional<Pin> pin;
  std::optional<TimeSlots> slots;
  if (turn.sharing == Sharing::one_cpu) {
    pin.emplace(first_cpu_);
  } else {
    slots.emplace(turn.slot, turn.slots);
  }
  if (!is_timed_by_cpu(name_)) turn.seconds *= turn.slots;
  const auto [run, use, manual_delay, is_shortened] = run_metered(turn, slots.has_value());
  if (run.status != Status::measured) return {Reply::Kind::failed, run.reason};
  if (manual_delay && pin)
    return sampled({run.sample.iterations, run.sample.seconds - *manual_delay, {}});

  const double waited = pin ? use.wall - use.own - use.outside_part(use.queued)
                            : use.wall - turn.slots * (use.own + use.queued);
  const double running = manual_delay ? run.sample.seconds - *manual_delay : run.cpu_seconds;
  // A share of the whole call, of which the reported run is only the last part.
  return sampled({run.sample.iterations, running * (1 + std::max(0.0, waited) / use.own), {}});
}

}  // namespace lockstep::worker

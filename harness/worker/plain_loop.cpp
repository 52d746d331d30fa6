#include "worker/plain_loop.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "worker/benchmark_runner.hpp"
#include "worker/idle.hpp"
#include "worker/registry.hpp"
#include "worker/time_slots.hpp"

namespace lockstep::worker {
namespace {

using protocol::Reply;
using protocol::Sharing;

/// How near its CPU time must be to its time, for the one to stand for the other.
constexpr double cpu_tolerance = 0.05;

Reply sampled(const Sample& sample) {
  Reply reply{Reply::Kind::sampled};
  reply.turn["step"] = sample;
  return reply;
}

Reply run_alone(const std::string& name, const protocol::Request& turn, CpuMeter& meter) {
  meter.lap();
  const BenchmarkRun run = run_benchmark(name, turn.iterations, turn.seconds);
  const CpuUse use = meter.lap();
  if (run.status != Status::measured) return {Reply::Kind::failed, run.reason};

  // The meter sees the set-up too. Only what the loop itself spent off its CPU can have been lost.
  Sample sample = run.sample;
  const bool by_host_clock = sample.seconds < use.wall && run.cpu_seconds > sample.seconds / 50;
  if (by_host_clock) {
    const double lost =
        std::clamp(sample.seconds - run.cpu_seconds, 0.0, std::max(use.queued, 0.0));
    sample.delay = use.outside_part(lost);
    sample.crowding = lost - sample.delay;
  }
  Reply reply = sampled(sample);
  const double running = sample.seconds - sample.delay;
  if (by_host_clock && !use.slept &&
      std::abs(run.cpu_seconds - running) < cpu_tolerance * running) {
    const bool one_thread =
        team_size() == 1 && registry().ranks.size == 1 && use.helpers < cpu_tolerance * use.own;
    reply.sharing = one_thread ? Sharing::one_cpu : Sharing::slots;
  }
  return reply;
}

/// The loop's own clock runs on while another side has the CPU. So its time is its CPU time, and
/// whatever else it waited for, which in short turns was nothing.
Reply run_beside_others(const std::string& name, const protocol::Request& turn, CpuMeter& meter,
                        int first_cpu) {
  std::optional<Pin> pin;
  std::optional<TimeSlots> slots;
  if (turn.sharing == Sharing::one_cpu) {
    pin.emplace(first_cpu);
  } else {
    slots.emplace(turn.slot, turn.slots);
  }
  meter.lap();
  const BenchmarkRun run =
      run_benchmark(name, turn.iterations, turn.seconds * (is_timed_by_cpu(name) ? 1 : turn.slots));
  const CpuUse use = meter.lap();
  if (run.status != Status::measured) return {Reply::Kind::failed, run.reason};

  const double waited = pin ? use.wall - use.own - use.outside_part(use.queued)
                            : use.wall - turn.slots * (use.own + use.queued);
  // A share of the whole call, of which the reported run is only the last part.
  const double seconds = run.cpu_seconds * (1 + std::max(0.0, waited) / use.own);
  return sampled({run.sample.iterations, seconds, {}});
}

}  // namespace

Reply run_plain_loop(const std::string& name, const protocol::Request& turn, CpuMeter& meter,
                     int first_cpu) {
  registry().ranks.barrier();
  return turn.sharing == Sharing::none ? run_alone(name, turn, meter)
                                       : run_beside_others(name, turn, meter, first_cpu);
}

}  // namespace lockstep::worker

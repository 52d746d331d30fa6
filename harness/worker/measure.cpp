#include <algorithm>
#include <chrono>
#include <cmath>
#include <lockstep/measure.hpp>

#include "worker/benchmark_runner.hpp"
#include "worker/registry.hpp"
#include "worker/session.hpp"

namespace lockstep::detail {
namespace {

using worker::registry;

/// In less time, no other program can have had the CPU, and the meter would cost more than it
/// finds.
constexpr double shortest_metered = 50e-6;

/// Runs and times a case's steps, and keeps its place in the replay.
class Stepper {
 public:
  Stepper(const Steps& steps, const MeasureOptions& options)
      : steps_(steps),
        options_(options),
        synchronize_(options.synchronize ? options.synchronize : registry().device.wait) {
    if (static_cast<bool>(options.rewind) != (options.replay_steps > 0)) {
      throw std::invalid_argument("lockstep::measure: rewind and replay_steps go together");
    }
    if (std::isnan(options.threshold) || options.threshold < 0 || options.threshold >= 1) {
      throw std::invalid_argument("lockstep::measure: threshold is a fraction, such as 0.05");
    }
    if (std::isnan(options.turn_seconds) || options.turn_seconds < 0 || options.turn_seconds > 1) {
      throw std::invalid_argument("lockstep::measure: turn_seconds must be between 0 and 1");
    }
    if (options.iterations_per_step < 1) {
      throw std::invalid_argument("lockstep::measure: iterations_per_step must be 1 or more");
    }
    if (!synchronize_ && !registry().device.obstacle.empty()) {
      throw std::runtime_error(registry().device.obstacle);
    }
  }

  /// From now on the clock never waits for the GPU's return from the other side.
  void use_gpu(const worker::Gpu& gpu, bool cold_cache) {
    warm_up_buffer_ = gpu.make_warm_up_buffer(cold_cache);
    cold_cache_ = cold_cache;
    if (cold_cache && !warm_up_buffer_) throw Skip("--cold-cache needs a case that uses the GPU");
  }

  void use_meter(worker::CpuMeter& meter) { meter_ = &meter; }

  void use_profiler(const worker::Profiler& profiler) { profiler_ = &profiler; }

  void rewind() {
    if (options_.rewind && position_ != 0) options_.rewind();
    position_ = 0;
  }

  Turn run(std::int64_t iterations) {
    Turn turn;
    const bool one_by_one = cold_cache_ || options_.barrier_before_each_step;
    for (bool in_step = false; iterations > 0; in_step = !one_by_one) {
      std::int64_t count = one_by_one ? 1 : iterations;
      if (options_.rewind) {
        if (position_ == options_.replay_steps) {
          rewind();
          in_step = false;
        }
        count = std::min(count, options_.replay_steps - position_);
      }
      if (!in_step) {
        synchronize();
        if (warm_up_buffer_ && (cold_cache_ || turn.empty() || options_.rewind))
          warm_up_buffer_->overwrite();
        registry().ranks.barrier();
      }
      time_steps(count, turn);
      position_ += count;
      iterations -= count;
    }
    return turn;
  }

 private:
  void synchronize() const {
    if (synchronize_) synchronize_();
  }

  void tell_profiler(int command) const {
    if (profiler_ != nullptr) profiler_->tell(command);
  }

  void time_steps(std::int64_t& count, Turn& turn) const {
    if (meter_ != nullptr && meter_->seconds_since_lap() > shortest_metered) meter_->lap();
    if (options_.phases != nullptr) options_.phases->reset();
    tell_profiler(worker::Profiler::start_clock);
    const auto start = std::chrono::steady_clock::now();
    const std::string_view stratum = steps_(count);
    tell_profiler(worker::Profiler::stop_counts);
    synchronize();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    tell_profiler(worker::Profiler::stop_clock);

    Sample& sample = turn[std::string(stratum)];
    sample.iterations += count;
    sample.seconds += elapsed.count();
    if (meter_ != nullptr && elapsed.count() > shortest_metered) {
      const worker::CpuUse use = meter_->lap();
      // What was lost just outside the clock must not be taken off it.
      const double lost = std::max(0.0, use.queued - (use.wall - elapsed.count()));
      sample.delay += use.outside_part(lost);
      sample.self_contention += lost - use.outside_part(lost);
    }
    if (options_.phases == nullptr) return;
    for (const auto& [phase, seconds] : options_.phases->totals()) {
      sample.phases[std::string(phase)] += seconds;
    }
  }

  const Steps& steps_;
  const MeasureOptions& options_;
  const std::function<void()>& synchronize_;
  worker::CpuMeter* meter_ = nullptr;
  const worker::Profiler* profiler_ = nullptr;
  std::int64_t position_ = 0;

  std::unique_ptr<Device::Buffer> warm_up_buffer_;
  bool cold_cache_ = false;
};

void verify(const MeasureOptions& options) {
  try {
    if (options.verify) options.verify();
  } catch (const std::exception& error) {
    throw std::runtime_error(std::string("wrong answer: ") + error.what());
  }
}

void serve_harness(worker::Session& session, Stepper& stepper, const MeasureOptions& options) {
  protocol::Reply ready;
  stepper.use_meter(session.meter());
  // A first call may make tables or a context, or load a kernel. Unless it is the only one, that is
  // set-up.
  ready.turn = stepper.run(1);
  registry().ranks.barrier();  // A one-sided call may need its target to stay in MPI.
  if (session.gpu()) stepper.use_gpu(*session.gpu(), session.wants_cold_cache());
  stepper.use_profiler(session.profiler());
  ready.kind = protocol::Reply::Kind::ready;
  ready.workload = {
      options.revision, options.attributes, {}, options.threshold, options.turn_seconds};
  ready.replay_steps = options.replay_steps;
  ready.iterations_per_step = options.iterations_per_step;
  session.serve_turns(ready, [&](const protocol::Request& request) {
    if (request.rewind) stepper.rewind();
    stepper.run(request.warm_up);
    protocol::Reply reply;
    reply.kind = protocol::Reply::Kind::sampled;
    reply.turn = stepper.run(request.iterations);
    registry().ranks.barrier();  // An early reply would wake the harness while others are timed.
    return reply;
  });
  verify(options);
  session.mark_verified(options.bystander);
}

void serve_google_benchmark(benchmark::State& state, Stepper& stepper,
                            const MeasureOptions& options) {
  double seconds = 0;
  Phases phases;
  const std::int64_t steps = (state.max_iterations - 1) / options.iterations_per_step + 1;
  while (state.KeepRunningBatch(steps * options.iterations_per_step)) {
    for (const auto& [stratum, sample] : stepper.run(steps)) {
      seconds += sample.seconds;
      for (const auto& [phase, part] : sample.phases) phases[phase] += part;
    }
    state.SetIterationTime(registry().ranks.max(seconds));
  }
  verify(options);

  const auto unit = options.attributes.find("iteration");
  state.counters[(unit == options.attributes.end() ? "iteration" : unit->second) + "s_per_second"] =
      benchmark::Counter(static_cast<double>(state.iterations()), benchmark::Counter::kIsRate);
  for (const auto& [phase, part] : phases)
    state.counters[phase + "_percent"] = 100 * part / seconds;
}

}  // namespace

void measure(benchmark::State& state, const Steps& steps, const MeasureOptions& options) {
  if (state.threads() > 1) {
    if (state.thread_index() == 0) registry().any_failed = true;
    state.SkipWithError("lockstep::measure does not go with Threads(); use the usual loop");
    return;
  }
  if (registry().session != nullptr && state.iterations() > 0 &&
      registry().session->turns_served()) {
    registry().session->refuse("it calls lockstep::measure twice; make a case of each call");
    return;
  }
  registry().is_measuring = true;
  worker::run_guarded(state, [&] {
    Stepper stepper(steps, options);
    worker::Session* session = registry().session;
    if (session == nullptr) {
      serve_google_benchmark(state, stepper, options);
      return;
    }
    if (!session->turns_served()) serve_harness(*session, stepper, options);
    if (!state.error_occurred()) worker::finish_benchmark(state, session->benchmark_name());
  });
  registry().is_measuring = false;
}

}  // namespace lockstep::detail

#pragma once

#include <functional>
#include <lockstep/worker.hpp>
#include <map>
#include <optional>

#include "worker/cpu_meter.hpp"
#include "worker/gpu.hpp"
#include "worker/link.hpp"
#include "worker/manual_time.hpp"
#include "worker/plain_loop.hpp"
#include "worker/profiler.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {

/// This is one rank's side of the conversation with the harness.
class Session {
 public:
  /// It serves the benchmarks that `filter` selects.
  Session(const protocol::Endpoint& endpoint, WorkerOptions options, std::string filter);

  /// Serves cases until the harness has had enough.
  void serve();

  /// Announces the open case with `ready`, then serves its turns until it is to be closed.
  void serve_turns(protocol::Reply ready,
                   const std::function<protocol::Reply(const protocol::Request&)>& take_turn);

  /// Called once lockstep::measure has served and verified the open case.
  void mark_verified(bool bystander);

  /// Fails the open case, whatever its turns gave.
  void refuse(const std::string& reason) { refusal_ = reason; }

  bool turns_served() const { return turns_served_; }

  /// Says what Google Benchmark calls the open case.
  const std::string& benchmark_name() const {
    return benchmark_names_.find(opening_.case_name)->second;
  }

  const Profiler& profiler() const { return profiler_; }
  CpuMeter& meter() { return meter_; }
  ManualTimeMeter& manual_meter() { return manual_meter_; }
  std::optional<Gpu>& gpu() { return gpu_; }
  bool wants_cold_cache() const { return opening_.cold_cache; }

 private:
  protocol::Hello hello();
  protocol::Reply open_case();
  protocol::Reply serve_plain_loop(PlainLoop& loop, protocol::Reply ready);
  void say_how_long_it_runs(protocol::Reply& ready) const;
  protocol::Reply profile_turn(const protocol::Request& request, bool plain_loop,
                               const std::function<protocol::Reply()>& turn);
  protocol::Reply closed();
  protocol::Reply inspect(const protocol::Request& request) const;
  protocol::Reply count_traffic() const;
  protocol::Request wait_after(protocol::Reply reply);
  protocol::Request wait_for_turn(protocol::Reply reply);
  int first_cpu() const { return opening_.first_cpu + link_.place().cpu_offset; }

  Link link_;
  WorkerOptions options_;
  std::string filter_;
  std::multimap<std::string, std::string> benchmark_names_;  ///< They go by case name.
  std::optional<Gpu> gpu_;
  protocol::Request opening_;         ///< It is that of the open case.
  std::vector<double> step_seconds_;  ///< They are this rank's own, in each of its turns.
  CpuMeter meter_;
  ManualTimeMeter manual_meter_;
  CpuUse between_turns_;  ///< It is that of the open case.
  HotLoop hot_loop_;      ///< It is that of the open case.
  Profiler profiler_;
  std::int64_t counted_steps_ = 0;
  std::int64_t repetitions_ = 1;  ///< The open plain loop makes this many runs in each turn.
  bool turns_served_ = false;
  bool verified_ = false;
  std::string refusal_;
};

}  // namespace lockstep::worker

#pragma once

#include <string>

#include "worker/benchmark_runner.hpp"
#include "worker/cpu_meter.hpp"
#include "worker/manual_time.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {

/// Runs a benchmark that has Google Benchmark's own loop. That loop cannot be paused, so each turn
/// is a whole run of it.
class PlainLoop {
 public:
  /// `first_cpu` is as for idle_during, and `data_offset` as for with_data_shifted.
  PlainLoop(std::string name, CpuMeter& meter, ManualTimeMeter& manual_meter, int first_cpu,
            int data_offset)
      : name_(std::move(name)),
        meter_(meter),
        manual_meter_(manual_meter),
        first_cpu_(first_cpu),
        data_offset_(data_offset) {}

  /// Runs one set-up and one step, unless the benchmark fixes more. It notes in `ready` whether it
  /// was shortened, and what turns like it would allow.
  BenchmarkRun run_first(std::int64_t fewer_iterations, protocol::Reply& ready);

  protocol::Reply take_turn(const protocol::Request& turn);

 private:
  struct Metered {
    BenchmarkRun run;
    CpuUse use;
    std::optional<double> manual_delay;  ///< See ManualTimeMeter.
    bool is_shortened = false;
  };

  Metered run_metered(const protocol::Request& turn, bool is_paused);
  bool add_delays(Metered& metered) const;
  protocol::Sharing sharing_of(const Metered& metered) const;
  protocol::Reply run_alone(const protocol::Request& turn);
  protocol::Reply run_beside_others(protocol::Request turn);

  std::string name_;
  CpuMeter& meter_;
  ManualTimeMeter& manual_meter_;
  int first_cpu_;
  int data_offset_;
};

}  // namespace lockstep::worker

#include "worker/manual_time.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lockstep::worker {

void ManualTimeMeter::open_case() {
  untimed_.reset();
  has_outrun_host_clock_ = false;
}

void ManualTimeMeter::begin_turn(bool is_paused) {
  is_in_turn_ = true;
  is_paused_ = is_paused;
  delays_.clear();
}

void ManualTimeMeter::start_loop() {
  if (!is_own_thread() || !is_in_turn_) return;
  delays_.push_back(0);
  span_seconds_ = 0;
  span_iterations_ = 0;
  meter_.lap();
}

void ManualTimeMeter::add_iteration(double seconds) {
  // A lap takes microseconds, and a delay lasts for milliseconds.
  constexpr double shortest_span = 500e-6;
  if (!is_own_thread() || delays_.empty()) return;
  span_seconds_ += seconds;
  ++span_iterations_;
  if (meter_.seconds_since_lap() > shortest_span) close_span();
}

void ManualTimeMeter::finish_loop() {
  if (is_own_thread() && !delays_.empty() && span_iterations_ > 0) close_span();
}

std::optional<double> ManualTimeMeter::end_turn(std::int64_t loops) {
  is_in_turn_ = false;
  const std::vector<double> delays = std::exchange(delays_, {});
  if (std::ssize(delays) < loops) return std::nullopt;
  return std::accumulate(delays.end() - loops, delays.end(), 0.0);
}

void ManualTimeMeter::compare_clocks(double timed, double wall) {
  // Two clocks of one host differ a little in their rounding.
  constexpr double tolerance = 1.01;
  if (timed > tolerance * wall) has_outrun_host_clock_ = true;
}

void ManualTimeMeter::close_span() {
  constexpr double undisturbed_share = 0.02;
  const CpuUse use = meter_.lap();
  const double timed = std::exchange(span_seconds_, 0);
  const auto iterations = static_cast<double>(std::exchange(span_iterations_, 0));
  compare_clocks(timed, use.wall);
  const double outside = use.wall - timed;
  if (outside < 0) return;  // The time is not from this host's clock.

  const double lost = is_paused_ ? use.wall - use.own : use.queued;
  if (lost < undisturbed_share * use.wall)
    untimed_ = std::min(untimed_.value_or(outside), outside / iterations);
  const double lost_outside = std::max(0.0, outside - iterations * untimed_.value_or(0));
  delays_.back() += std::clamp(lost - lost_outside, 0.0, timed);
}

}  // namespace lockstep::worker

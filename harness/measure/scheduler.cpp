#include "measure/scheduler.hpp"

#include <algorithm>

namespace lockstep {
namespace {

/// A job may end this share of the budget after it.
constexpr double allowed_overrun = 0.1;

/// The one priority: whoever would have had the least time, once its job is done, goes first. The
/// time of a case that would fail the gate as it stands counts for less, and a suspect's for less
/// still. A suspect at twice the cost gets about as much as all others together.
double virtual_finish(const CaseRequest& request, std::size_t open) {
  constexpr double weight_of_suspect = 6;
  const double urgency = request.is_unverified ? 3 : 1;
  const double excess = request.excess_over_threshold;
  const double weight =
      excess > 0 ? weight_of_suspect + urgency * static_cast<double>(open) * excess : urgency;
  return (request.spent + request.next) / weight;
}

/// A launch holds work for several times its own cost. A case gets only one job in it, though, so
/// the slower the first case looks, the sooner the launch ends and that case comes back.
double work_for_a_launch(const CaseRequest& first, double launch_seconds) {
  constexpr double max_times_its_cost = 12;
  constexpr double min_work = 0.3;
  return std::max(min_work, launch_seconds / std::clamp(first.excess_over_threshold,
                                                        1 / max_times_its_cost, 1.0));
}

std::vector<std::size_t> fill_launch(std::span<const CaseRequest> requests,
                                     const std::vector<std::size_t>& queue, std::size_t kind,
                                     double room) {
  std::vector<std::size_t> batch;
  for (const std::size_t i : queue) {
    if (!requests[i].kinds[kind] || (!batch.empty() && requests[i].next > room)) continue;
    batch.push_back(i);
    room -= requests[i].next;
  }
  return batch;
}

}  // namespace

double overtime_for(double budget) {
  return std::max(std::min(budget, 60.0), budget / 4);
}

bool Scheduler::admits(const CaseRequest& request, double elapsed) const {
  if (request.cannot_wait || (!request.has_round && budget_.a_round_for_each)) return true;

  const double end =
      budget_.seconds +
      (request.excess_over_threshold > 0 || request.is_unverified ? budget_.overtime : 0);
  return elapsed < end && elapsed + request.next < end * (1 + allowed_overrun);
}

LaunchPlan Scheduler::next_launch(std::span<const CaseRequest> requests, double elapsed,
                                  double launch_seconds) {
  std::vector<std::size_t> queue;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (admits(requests[i], elapsed)) queue.push_back(i);
  }
  std::ranges::shuffle(queue, random_);
  std::ranges::stable_sort(
      queue, {}, [&](std::size_t i) { return virtual_finish(requests[i], requests.size()); });

  if (queue.empty()) return {};

  // Others fill the first one's launch, unless that would take them far ahead of their turn.
  const CaseRequest& first = requests[queue.front()];
  const double work = work_for_a_launch(first, launch_seconds);
  std::erase_if(queue, [&](std::size_t i) {
    return requests[i].group != first.group || virtual_finish(requests[i], requests.size()) >
                                                   virtual_finish(first, requests.size()) + work;
  });
  LaunchPlan launch;
  for (std::size_t kind = 0; kind < first.kinds.size(); ++kind) {
    if (!first.kinds[kind]) continue;
    std::vector<std::size_t> batch = fill_launch(requests, queue, kind, work);
    if (batch.size() > launch.requests.size()) launch = {kind, std::move(batch)};
  }

  return launch;
}

}  // namespace lockstep

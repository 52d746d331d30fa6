#include "measure/scheduler.hpp"

#include <algorithm>

namespace lockstep {
namespace {

/// A launch holds this many times its own cost in work, but no more, so that suspects come back
/// soon.
constexpr double work_for_a_launch = 12;
constexpr double least_work = 0.3;

/// A job may end this share of the budget after it.
constexpr double allowed_overrun = 0.1;

/// The one priority: whoever would have had the least time, once its job is done, goes first. A
/// suspect's time counts for less. One at twice the cost gets about as much as all others together.
double virtual_finish(const Claim& claim, std::size_t open) {
  const double weight = claim.suspicion > 0 ? 2 + static_cast<double>(open) * claim.suspicion : 1;
  return (claim.spent + claim.next) / weight;
}

std::vector<std::size_t> fill_launch(std::span<const Claim> claims,
                                     const std::vector<std::size_t>& queue, std::size_t kind,
                                     double room) {
  std::vector<std::size_t> riders;
  for (const std::size_t i : queue) {
    if (!claims[i].kinds[kind] || (!riders.empty() && claims[i].next > room)) continue;
    riders.push_back(i);
    room -= claims[i].next;
  }
  return riders;
}

}  // namespace

double overtime_for(double budget) {
  return std::max(std::min(budget, 60.0), budget / 4);
}

bool Scheduler::admits(const Claim& claim, double elapsed) const {
  if (!claim.has_round && (budget_.a_round_for_each || launches_ == 0)) return true;
  const double end =
      budget_.seconds + (claim.suspicion > 0 || claim.is_unverified ? budget_.overtime : 0);
  return elapsed < end && elapsed + claim.next < end * (1 + allowed_overrun);
}

LaunchPlan Scheduler::next_launch(std::span<const Claim> claims, double elapsed,
                                  double launch_seconds) {
  std::vector<std::size_t> queue;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (admits(claims[i], elapsed)) queue.push_back(i);
  }
  std::ranges::shuffle(queue, random_);
  std::ranges::stable_sort(queue, {},
                           [&](std::size_t i) { return virtual_finish(claims[i], claims.size()); });

  if (queue.empty()) return {};

  // Others fill the first one's launch, unless that would take them far ahead of their turn.
  const Claim& first = claims[queue.front()];
  const double work = std::max(least_work, work_for_a_launch * launch_seconds);
  std::erase_if(queue, [&](std::size_t i) {
    return claims[i].group != first.group ||
           virtual_finish(claims[i], claims.size()) > virtual_finish(first, claims.size()) + work;
  });
  LaunchPlan launch;
  for (std::size_t kind = 0; kind < first.kinds.size(); ++kind) {
    if (!first.kinds[kind]) continue;
    std::vector<std::size_t> riders = fill_launch(claims, queue, kind, work);
    if (riders.size() > launch.claims.size()) launch = {kind, std::move(riders)};
  }
  ++launches_;
  return launch;
}

}  // namespace lockstep

#include "worker/protocol/merge.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::protocol {
namespace {

/// Ranks wait for each other, so a rank that was delayed and still finished with the slowest is
/// what made that one slow.
void keep_slowest(Sample& kept, const Sample& other) {
  const bool is_slower = other.seconds * static_cast<double>(kept.iterations) >=
                         kept.seconds * static_cast<double>(other.iterations);
  const Sample& slow = is_slower ? other : kept;
  const Sample& fast = is_slower ? kept : other;
  const double lead = fast.iterations == slow.iterations ? slow.seconds - fast.seconds : fast.delay;
  kept.delay = std::max(slow.delay, fast.delay - lead);
  kept.self_contention = std::max(slow.self_contention, fast.self_contention);
  kept.iterations = slow.iterations;
  kept.seconds = slow.seconds;
}

}  // namespace

void merge(Reply& total, Reply other) {
  if (other.rank < total.rank) std::swap(total, other);
  if (total.kind != other.kind) total.kind = Reply::Kind::divided;
  if (total.reason.empty()) total.reason = other.reason;
  if (total.throttling.empty()) total.throttling = other.throttling;
  total.sharing = std::min(total.sharing, other.sharing);
  total.background = std::max(total.background, other.background);
  total.reports.insert(total.reports.end(), other.reports.begin(), other.reports.end());

  const double share = 1.0 * other.ranks / (total.ranks + other.ranks);
  total.ranks += other.ranks;
  for (auto& stratum : total.turn) {
    for (auto& phase : stratum.second.phases) phase.second *= 1 - share;
  }
  for (const auto& [stratum, sample] : other.turn) {
    Sample& slowest = total.turn[stratum];
    keep_slowest(slowest, sample);
    for (const auto& [phase, seconds] : sample.phases) slowest.phases[phase] += share * seconds;
  }
}

}  // namespace lockstep::protocol

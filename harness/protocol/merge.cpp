#include "protocol/merge.hpp"

#include <utility>

namespace lockstep::protocol {

void merge(Reply& total, Reply other) {
  if (other.rank < total.rank) std::swap(total, other);
  if (total.kind != other.kind) total.kind = Reply::Kind::divided;
  if (total.reason.empty()) total.reason = other.reason;
  if (total.throttling.empty()) total.throttling = other.throttling;
  total.reports.insert(total.reports.end(), other.reports.begin(), other.reports.end());

  const double share = 1.0 * other.ranks / (total.ranks + other.ranks);
  total.ranks += other.ranks;
  for (auto& stratum : total.turn) {
    for (auto& phase : stratum.second.phases) phase.second *= 1 - share;
  }
  for (const auto& [stratum, sample] : other.turn) {
    Sample& slowest = total.turn[stratum];
    if (sample.seconds * static_cast<double>(slowest.iterations) >=
        slowest.seconds * static_cast<double>(sample.iterations)) {
      slowest.iterations = sample.iterations;
      slowest.seconds = sample.seconds;
    }
    for (const auto& [phase, seconds] : sample.phases) slowest.phases[phase] += share * seconds;
  }
}

}  // namespace lockstep::protocol

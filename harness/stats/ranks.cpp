#include "stats/ranks.hpp"

#include <algorithm>
#include <limits>

#include "stats/estimate.hpp"

namespace lockstep::stats {
namespace {

/// Gives the lower one, so that of two ranks or two hosts, the faster sets the pace.
double median_of_active(std::vector<double> seconds) {
  std::erase(seconds, 0.0);
  std::ranges::sort(seconds);
  return seconds.empty() ? 0 : seconds[(seconds.size() - 1) / 2];
}

std::vector<int> stragglers_in(const std::vector<RankFigures>& rounds) {
  constexpr double lag = 1.5;
  constexpr std::size_t fewest_rounds = 3;
  std::vector<std::size_t> behind(rounds.front().seconds.size());
  for (const RankFigures& round : rounds) {
    const double pace = median_of_active(round.seconds);
    for (std::size_t rank = 0; rank < behind.size(); ++rank) {
      if (round.seconds.at(rank) > lag * pace) ++behind[rank];
    }
  }
  std::vector<int> stragglers;
  for (std::size_t rank = 0; rank < behind.size(); ++rank) {
    if (behind[rank] >= std::max(rounds.size(), fewest_rounds)) {
      stragglers.push_back(static_cast<int>(rank));
    }
  }
  return stragglers;
}

}  // namespace

std::optional<Spread> spread_of(const SideSeries& series) {
  const std::vector<RankFigures>& rounds = series.by_rank;
  if (rounds.empty()) return std::nullopt;
  std::vector<double> typical(rounds.front().seconds.size());
  for (std::size_t rank = 0; rank < typical.size(); ++rank) {
    std::vector<double> own(rounds.size());
    std::ranges::transform(rounds, own.begin(),
                           [&](const RankFigures& round) { return round.seconds.at(rank); });
    typical[rank] = median(own);
  }
  std::vector<double> active = typical;
  std::erase(active, 0.0);
  if (active.size() < 2) return std::nullopt;

  const auto slowest = std::ranges::max_element(typical);
  Spread spread{std::ranges::min(active),
                median_of_active(typical),
                *slowest,
                static_cast<int>(slowest - typical.begin()),
                {}};
  if (attribute_of(series, "ranks") != "unequal") spread.stragglers = stragglers_in(rounds);
  return spread;
}

Peaks peaks_of(const std::vector<const SideSeries*>& cases) {
  // Only a round that every case has had holds the one that needs the most.
  std::size_t rounds = std::numeric_limits<std::size_t>::max();
  Peaks peaks;
  for (const SideSeries* series : cases) {
    if (series->by_rank.empty()) continue;
    rounds = std::min(rounds, series->by_rank.size());
    peaks.resize(rounds);
    for (std::size_t round = 0; round < rounds; ++round) {
      const std::vector<std::int64_t>& own = series->by_rank[round].peak_bytes;
      if (own.empty()) return {};
      peaks[round].resize(own.size());
      std::ranges::transform(own, peaks[round], peaks[round].begin(), std::ranges::max);
    }
  }
  return peaks;
}

std::vector<std::int64_t> typical_peaks(const Peaks& peaks) {
  std::vector<std::int64_t> typical(peaks.empty() ? 0 : peaks.front().size());
  for (std::size_t rank = 0; rank < typical.size(); ++rank) {
    std::vector<std::int64_t> own(peaks.size());
    std::ranges::transform(peaks, own.begin(), [&](const auto& round) { return round.at(rank); });
    std::ranges::sort(own);
    typical[rank] = own[own.size() / 2];
  }
  return typical;
}

MemoryChange judge_memory(const Peaks& before, const Peaks& after,
                          const std::optional<MemoryLimit>& limit) {
  MemoryChange memory{typical_peaks(before), typical_peaks(after)};
  if (memory.old_bytes.empty() || memory.new_bytes.empty()) {
    if (limit) memory.set_verdict(Verdict::undecided);
    return memory;
  }

  const auto largest = static_cast<std::size_t>(std::ranges::max_element(memory.old_bytes) -
                                                memory.old_bytes.begin());
  const auto counterpart = [&](std::size_t rank) {
    return memory.old_bytes.size() == memory.new_bytes.size() ? rank : largest;
  };
  const auto excess = [&, allowed = limit.value_or(MemoryLimit())](
                          const auto& old_bytes, const auto& new_bytes, std::size_t rank) {
    const auto was = static_cast<double>(old_bytes[counterpart(rank)]);
    return static_cast<double>(new_bytes[rank]) - was * (1 + allowed.fraction) - allowed.bytes;
  };
  const auto typical_excess = [&](std::size_t rank) {
    return excess(memory.old_bytes, memory.new_bytes, rank);
  };
  std::size_t worst = 0;
  for (std::size_t rank = 0; rank < memory.new_bytes.size(); ++rank) {
    if (typical_excess(rank) > typical_excess(worst)) worst = rank;
  }
  memory.rank = static_cast<int>(worst);
  memory.old_peak = static_cast<double>(memory.old_bytes[counterpart(worst)]);
  memory.new_peak = static_cast<double>(memory.new_bytes[worst]);
  if (!limit) return memory;

  memory.set_verdict(typical_excess(worst) > 0 ? Verdict::slower : Verdict::same);
  for (std::size_t round = 0; round < std::min(before.size(), after.size()); ++round) {
    if (memory.has_verdict(Verdict::slower) && excess(before[round], after[round], worst) <= 0) {
      memory.set_verdict(Verdict::undecided);
    }
  }
  return memory;
}

}  // namespace lockstep::stats

#include "stats/spread.hpp"

#include <algorithm>

#include "stats/trimmed.hpp"

namespace lockstep::stats {
namespace {

/// The lower one, so that of two ranks or two hosts, the faster sets the pace.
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

}  // namespace lockstep::stats

#include "stats/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

namespace lockstep::stats {
namespace {

constexpr std::size_t shortest_side = 3;
constexpr std::size_t long_side = 64;

/// Gives the ranks less their mean. Ties share theirs.
std::vector<double> centred_ranks(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> order(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) order[i] = {values[i], i};
  std::ranges::sort(order);
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    const double rank = (static_cast<double>(first + end) - static_cast<double>(order.size())) / 2;
    for (std::size_t i = first; i < end; ++i) ranks[order[i].second] = rank;
  }
  return ranks;
}

double rank_sum_variance(std::size_t before, std::size_t count) {
  return static_cast<double>(before) * static_cast<double>(count - before) *
         static_cast<double>(count + 1) / 12;
}

double log_sinhc(double x) {
  return x + std::log(-std::expm1(-2 * x) / (2 * x));
}

/// Gives Chernoff's bound, from the statistic's exact generating function. For a short side it is
/// far below the normal one, and it is exact where the sides do not overlap.
double log_tail(double excess, std::size_t fewer, std::size_t more) {
  const auto bound = [&](double log_t) {
    const double t = std::exp(log_t);
    double sum = -t * excess;
    for (std::size_t i = 1; i <= fewer; ++i) {
      sum += log_sinhc(static_cast<double>(more + i) * t / 2) -
             log_sinhc(static_cast<double>(i) * t / 2);
    }
    return sum;
  };
  double low = -12;
  double high = 3;
  while (high - low > 0.01) {
    const double third = (high - low) / 3;
    if (bound(low + third) < bound(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return bound(low);
}

struct Candidate {
  std::size_t before = 0;
  double excess = 0;  ///< This is the excess of the sum of their ranks over its mean, either way.
  double score = 0;   ///< This is its square, in variances.
};

/// Gives the best for each length of the shorter side, roughly. A score means more the shorter that
/// is.
std::map<int, Candidate> candidates_in(std::span<const double> values, double damping) {
  constexpr double min_score = 6;  // None below could pass.
  const std::vector<double> ranks = centred_ranks(values);
  std::map<int, Candidate> best;
  double sum = 0;
  for (std::size_t before = 1; before + shortest_side <= values.size(); ++before) {
    sum += damping * ranks[before - 1];
    const double score = sum * sum / rank_sum_variance(before, values.size());
    if (before < shortest_side || score < min_score) continue;
    const std::size_t fewer = std::min({before, values.size() - before, long_side});
    Candidate& known = best[static_cast<int>(3 * std::log2(fewer))];
    if (score > known.score) known = {before, std::abs(sum), score};
  }
  return best;
}

/// Gives that of one order among all ways to choose `fewer` of `count`.
double log_least_chance(std::size_t fewer, std::size_t count) {
  const auto log_factorial = [](std::size_t n) { return std::lgamma(static_cast<double>(n) + 1); };
  return log_factorial(fewer) + log_factorial(count - fewer) - log_factorial(count);
}

using Values = std::span<const double>;

double median_of(Values values) {
  return median({values.begin(), values.end()});
}

/// It is estimated from differences between near runs, which jumps barely touch.
struct RunNoise {
  explicit RunNoise(Values values) {
    const auto differences = [&](std::size_t lag) {
      std::vector<double> all;
      for (std::size_t i = lag; i < values.size(); ++i)
        all.push_back(std::abs(values[i] - values[i - lag]));
      return all;
    };
    if (values.size() < 3) return;
    const double typical = 1.4826 * median(differences(1));
    if (typical < jitter) return;
    const auto mean_square = [&](std::size_t lag) {
      std::vector<double> all = differences(lag);
      std::erase_if(all, [&](double each) { return each > 3.5 * typical; });
      const double sum = std::inner_product(all.begin(), all.end(), all.begin(), 0.0);
      return std::max(jitter * jitter,
                      sum / static_cast<double>(std::max<std::size_t>(all.size(), 1)));
    };
    // The two are as 1 to 1 + r if each run keeps r of the last one's noise.
    persistence = mean_square(2) / mean_square(1) - 1;
    jitter = std::sqrt(mean_square(1));
  }

  double jitter = 1e-4;  ///< This is the sd of a run less the one before.
  double persistence = 0;
};

/// Gives it less what chance may well have added to an estimate from so many runs.
double surely(double persistence, std::size_t runs) {
  return std::clamp(persistence - 0.5 / std::sqrt(runs), 0.0, 0.9);
}

/// The line goes through the medians of the outer thirds, as Tukey's resistant line.
std::vector<double> line_through(Values values) {
  const std::size_t third = std::max<std::size_t>(values.size() / 3, 1);
  const double slope = (median_of(values.last(third)) - median_of(values.first(third))) /
                       static_cast<double>(values.size() - third);
  std::vector<double> line(values.begin(), values.end());
  for (std::size_t i = 0; i < line.size(); ++i) line[i] -= slope * static_cast<double>(i);
  const double start = median(line);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = start + slope * static_cast<double>(i);
  return line;
}

class Segmenter {
 public:
  Segmenter(Values values, double rate, const RunNoise& noise, double persistence)
      : values_(values),
        rate_(rate),
        sd_(noise.jitter / std::sqrt(2 * (1 - persistence))),
        damping_(std::sqrt((1 - persistence) / (1 + persistence))) {
    cuts_.push_back(0);
    cut(0, values.size());
    cuts_.push_back(values.size());
    for (std::size_t i = 1; i + 1 < cuts_.size(); ++i)
      cuts_[i] = place(cuts_[i - 1], cuts_[i], cuts_[i + 1]).best;
  }

  Segmentation finish(double threshold) const {
    Segmentation found{{}, std::vector<double>(values_.size()), {}};
    std::vector<std::size_t> jumps = {0};
    for (std::size_t i = 0; i + 1 < cuts_.size(); ++i) {
      std::fill_n(&found.levels[cuts_[i]], cuts_[i + 1] - cuts_[i], level(i));
    }
    const std::vector<bool> gradual = gradual_cuts();
    for (std::size_t i = 1; i + 1 < cuts_.size(); ++i) {
      if (gradual[i]) {
        const std::size_t first = cuts_[i - 1];
        const double sign = std::copysign(1, rise(i));
        while (gradual[i + 1] && sign * rise(i + 1) > -sd_) ++i;
        const std::vector<double> line = line_through(between(first, cuts_[i + 1]));
        std::ranges::copy(line, &found.levels[first]);
        found.changes.push_back({true, first, cuts_[i + 1] - 1, line.back() - line.front()});
      } else {
        const Place where = place(cuts_[i - 1], cuts_[i], cuts_[i + 1]);
        found.changes.push_back({false, where.earliest - 1, where.latest, rise(i)});
        if (std::abs(found.changes.back().size) > threshold) jumps.push_back(cuts_[i]);
      }
    }
    std::erase_if(found.changes,
                  [&](const LevelChange& each) { return std::abs(each.size) <= threshold; });
    jumps.push_back(values_.size());
    found.scatter = scatter_within(jumps);
    return found;
  }

 private:
  struct Place {
    std::size_t best;
    std::size_t earliest;
    std::size_t latest;
  };

  Values between(std::size_t begin, std::size_t end) const {
    return values_.subspan(begin, end - begin);
  }
  double level(std::size_t part) const { return median_of(between(cuts_[part], cuts_[part + 1])); }

  double rise(std::size_t index) const { return level(index) - level(index - 1); }

  void cut(std::size_t begin, std::size_t end) {
    const std::optional<std::size_t> at = find_cut(begin, end);
    if (!at) return;
    cut(begin, *at);
    cuts_.push_back(*at);
    cut(*at, end);
  }

  /// It tries the whole first. A change that was soon undone shows only in a window.
  std::optional<std::size_t> find_cut(std::size_t begin, std::size_t end) const {
    constexpr std::size_t shortest_window = 32;
    constexpr double windows_share = 0.2;
    const std::size_t count = end - begin;
    const double layers =
        std::floor(std::log(static_cast<double>(count) / shortest_window) / std::log(3));
    if (const auto at = test(begin, end, layers < 1 ? rate_ : (1 - windows_share) * rate_))
      return at;
    if (const auto at = unmistakable_step(begin, end)) return at;
    for (std::size_t length = count / 3; length >= shortest_window; length /= 3) {
      const std::size_t windows = 2 * (count / length) - 1;
      for (std::size_t i = 0; i < windows; ++i) {
        const std::size_t first = begin + i * (count - length) / (windows - 1);
        const double rate =
            windows_share * rate_ / std::max(layers, 1.0) / static_cast<double>(windows);
        if (const auto at = test(first, first + length, rate)) return at;
      }
    }
    return std::nullopt;
  }

  /// Ranks cannot see how far three runs lie from the rest. So a quiet series is also cut where it
  /// jumps
  /// from one plateau to another. It is quiet if it hardly ever comes back to a level that it left.
  std::optional<std::size_t> unmistakable_step(std::size_t begin, std::size_t end) const {
    constexpr std::size_t shortest_plateau = 3;
    constexpr std::size_t runs_for_a_return = 20;
    const double min_size = std::max(std::log(1.5), 8 * sd_);
    std::optional<std::size_t> found;
    std::optional<double> level;
    std::vector<double> levels_left;
    std::size_t returns = 0;
    for (std::size_t first = begin, next = begin + 1; first < end; first = next++) {
      while (next < end && std::abs(values_[next] - values_[next - 1]) < min_size / 2) ++next;
      const Values plateau = between(first, next);
      const double middle = median_of(plateau);
      if (std::ranges::any_of(
              levels_left, [&](double left) { return std::abs(middle - left) < min_size / 2; })) {
        ++returns;
      } else {
        levels_left.push_back(middle);
      }
      if (plateau.size() < shortest_plateau) continue;
      const double start = median_of(plateau.first(shortest_plateau));
      if (level && !found && std::abs(start - *level) >= min_size) found = first;
      level = median_of(plateau.last(shortest_plateau));
    }
    return returns <= (end - begin) / runs_for_a_return ? found : std::nullopt;
  }

  std::optional<std::size_t> test(std::size_t begin, std::size_t end, double rate) const {
    constexpr double beyond_any_spell = 5;
    const std::optional<std::size_t> before = split_by_rank(between(begin, end), rate);
    if (!before) return std::nullopt;
    const std::size_t at = begin + *before;
    const double size = std::abs(median_of(between(at, end)) - median_of(between(begin, at)));
    if (size < beyond_any_spell * sd_ && !split_by_rank(between(begin, end), rate, damping_)) {
      return std::nullopt;
    }
    return place(begin, at, end).best;
  }

  /// Places it by least squares that no one run can sway, with Siegmund's 95% limit on the
  /// likelihood ratio.
  Place place(std::size_t begin, std::size_t near, std::size_t end) const {
    constexpr double limit = 7.35;
    const double before = median_of(between(begin, near));
    const double after = median_of(between(near, end));
    // After a huge jump, runs may be many sd from their level, and still plainly belong to it.
    const double scale = std::max(sd_, std::abs(after - before) / 8);
    const auto loss = [&](double residual) { return std::min(std::pow(residual / scale, 2), 9.0); };
    std::vector<double> losses = {0};  // They are for a cut at begin + 1, and so on.
    for (std::size_t i = begin + 1; i + 1 < end; ++i) {
      losses.push_back(losses.back() + loss(values_[i] - before) - loss(values_[i] - after));
    }
    const double least = std::ranges::min(losses);
    Place found{end, end, begin};
    const auto distance = [&](std::size_t at) { return std::max(at, near) - std::min(at, near); };
    for (std::size_t i = 0; i < losses.size(); ++i) {
      const std::size_t at = begin + 1 + i;
      if (losses[i] == least && (found.best == end || distance(at) < distance(found.best)))
        found.best = at;
      if (losses[i] > least + limit) continue;
      found.earliest = std::min(found.earliest, at);
      found.latest = at;
    }
    return found;
  }

  /// Says whether a line fits the runs around a cut about as well as a jump does.
  bool is_gradual(std::size_t index) const {
    const Values values = between(cuts_[index - 1], cuts_[index + 1]);
    const std::vector<double> line = line_through(values);
    const double before = level(index - 1);
    const double after = level(index);
    double gain = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double jump = cuts_[index - 1] + i < cuts_[index] ? before : after;
      gain += std::abs(values[i] - line[i]) - std::abs(values[i] - jump);
    }
    return gain < sd_;
  }

  /// A slope is cut into small jumps, of which some look sharp by chance. Their neighbours tell.
  std::vector<bool> gradual_cuts() const {
    constexpr double small = 3.5;
    std::vector<bool> gradual(cuts_.size());
    const std::size_t last = cuts_.size() - 2;
    for (std::size_t i = 1; i <= last; ++i) gradual[i] = is_gradual(i);
    const auto follow = [&](std::size_t i, std::size_t neighbour) {
      if (gradual[neighbour] && std::abs(rise(i)) < small * sd_) gradual[i] = true;
    };
    for (std::size_t i = 1; i <= last; ++i) follow(i, i - 1);
    for (std::size_t i = last; i >= 1; --i) follow(i, i + 1);
    return gradual;
  }

  Estimate scatter_within(const std::vector<std::size_t>& jumps) const {
    double squares = 0;
    for (std::size_t i = 0; i + 1 < jumps.size(); ++i) {
      const Values part = between(jumps[i], jumps[i + 1]);
      const double middle = median_of(part);
      for (const double value : part) squares += (value - middle) * (value - middle);
    }
    const auto freedom = static_cast<double>(values_.size() + 1 - jumps.size());
    return {0, freedom > 0 ? std::sqrt(squares / freedom) : 0, freedom};
  }

  Values values_;
  double rate_;
  double sd_;
  double damping_;  ///< Runs in one slow spell of the machine are less evidence than their number.
  std::vector<std::size_t> cuts_;
};

}  // namespace

std::optional<std::size_t> split_by_rank(std::span<const double> values, double rate,
                                         double damping) {
  const std::size_t count = values.size();
  if (count < 2 * shortest_side) return std::nullopt;
  double needed = std::log(rate / 2 / static_cast<double>(count + 1 - 2 * shortest_side));
  std::optional<std::size_t> found;
  for (const auto& [length, each] : candidates_in(values, damping)) {
    const std::size_t fewer = std::min(each.before, count - each.before);
    // The tail is slow to compute, and no smaller than this share of the least.
    const double max_excess = static_cast<double>(fewer) * static_cast<double>(count - fewer) / 2;
    if (log_least_chance(fewer, count) * std::pow(each.excess / max_excess, 2) > needed) continue;
    const double tail =
        fewer < long_side ? log_tail(each.excess, fewer, count - fewer) : -each.score / 2;
    if (tail > needed) continue;
    needed = tail;
    found = each.before;
  }
  return found;
}

std::vector<Segmentation> segment(const std::vector<CaseRuns>& cases, double rate) {
  if (cases.empty()) return {};
  std::vector<RunNoise> noises;
  std::vector<double> persistences;
  std::size_t runs = 0;
  for (const CaseRuns& each : cases) {
    persistences.push_back(noises.emplace_back(each.log_costs).persistence);
    runs += each.log_costs.size();
  }
  // Slow spells are the machine's, and all its cases together show them far better than one.
  const double shared = surely(median(persistences), runs);
  std::vector<Segmentation> all(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const double persistence = std::max(shared, surely(persistences[i], cases[i].log_costs.size()));
    all[i] = Segmenter(cases[i].log_costs, rate / static_cast<double>(cases.size()), noises[i],
                       persistence)
                 .finish(std::log1p(cases[i].threshold));
  }
  return all;
}

}  // namespace lockstep::stats

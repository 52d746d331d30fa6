#include "stats/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "stats/rank_scan.hpp"

namespace lockstep::stats {
namespace {

using Values = std::span<const double>;

double median_of(Values values) {
  return median({values.begin(), values.end()});
}

/// From differences between near runs, which steps barely touch.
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
    if (typical < sd) return;
    const auto mean_square = [&](std::size_t lag) {
      double sum = 0;
      for (const double each : differences(lag)) sum += std::pow(std::min(each, 3.5 * typical), 2);
      return sum / static_cast<double>(values.size() - lag);
    };
    // The two are as 1 to 1 + r if each run keeps r of the last one's noise.
    const double seen = mean_square(2) / mean_square(1) - 1;
    const double memory = std::clamp(seen - 0.5 / std::sqrt(values.size()), 0.0, 0.9);
    sd = typical / std::sqrt(2 * (1 - memory));
    damping = std::sqrt((1 - memory) / (1 + memory));
  }

  double sd = 1e-4;
  double damping =
      1;  ///< Runs in one slow spell of the machine are less evidence than their number.
};

/// Through the medians of the outer thirds, as Tukey's resistant line.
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
  Segmenter(Values values, double rate) : values_(values), noise_(values), rate_(rate) {
    cuts_.push_back(0);
    cut(0, values.size());
    cuts_.push_back(values.size());
    for (std::size_t i = 1; i + 1 < cuts_.size(); ++i)
      cuts_[i] = place(cuts_[i - 1], cuts_[i], cuts_[i + 1]).best;
  }

  Segmentation finish(double threshold) const {
    Segmentation found{{}, std::vector<double>(values_.size()), {}};
    std::vector<std::size_t> steps = {0};
    for (std::size_t i = 0; i + 1 < cuts_.size(); ++i) {
      std::fill_n(&found.levels[cuts_[i]], cuts_[i + 1] - cuts_[i], level(i));
    }
    for (std::size_t i = 1; i + 1 < cuts_.size(); ++i) {
      if (is_gradual(i)) {
        const std::size_t first = cuts_[i - 1];
        const bool rises = level(i) > level(i - 1);
        while (i + 2 < cuts_.size() && is_gradual(i + 1) && (level(i + 1) > level(i)) == rises) ++i;
        const std::vector<double> line = line_through(between(first, cuts_[i + 1]));
        std::ranges::copy(line, &found.levels[first]);
        found.changes.push_back({true, first, cuts_[i + 1] - 1, line.back() - line.front()});
      } else {
        const Place where = place(cuts_[i - 1], cuts_[i], cuts_[i + 1]);
        found.changes.push_back({false, where.earliest - 1, where.latest, level(i) - level(i - 1)});
        if (std::abs(found.changes.back().size) > threshold) steps.push_back(cuts_[i]);
      }
    }
    std::erase_if(found.changes,
                  [&](const ChangePoint& each) { return std::abs(each.size) <= threshold; });
    steps.push_back(values_.size());
    found.scatter = scatter_within(steps);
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

  void cut(std::size_t begin, std::size_t end) {
    const std::optional<std::size_t> at = find_cut(begin, end);
    if (!at) return;
    cut(begin, *at);
    cuts_.push_back(*at);
    cut(*at, end);
  }

  /// The whole first. A change that was soon undone shows only in a window, of ever half the
  /// length.
  std::optional<std::size_t> find_cut(std::size_t begin, std::size_t end) const {
    constexpr std::size_t shortest_window = 32;
    constexpr double windows_share = 0.2;
    const std::size_t count = end - begin;
    const double layers = std::floor(std::log2(static_cast<double>(count) / shortest_window));
    if (const auto at = test(begin, end, layers < 1 ? rate_ : (1 - windows_share) * rate_))
      return at;
    for (std::size_t length = count / 2; length >= shortest_window; length /= 2) {
      const std::size_t windows = 2 * (count / length) - 1;
      for (std::size_t i = 0; i < windows; ++i) {
        const std::size_t first = begin + i * (count - length) / (windows - 1);
        const double rate = windows_share * rate_ / layers / static_cast<double>(windows);
        if (const auto at = test(first, first + length, rate)) return at;
      }
    }
    return std::nullopt;
  }

  std::optional<std::size_t> test(std::size_t begin, std::size_t end, double rate) const {
    constexpr double beyond_any_spell = 8;
    const RankSplit split(between(begin, end));
    if (split.log_chance(1) > std::log(rate)) return std::nullopt;
    const std::size_t at = begin + split.before;
    const double size = std::abs(median_of(between(at, end)) - median_of(between(begin, at)));
    if (size < beyond_any_spell * noise_.sd && split.log_chance(noise_.damping) > std::log(rate)) {
      return std::nullopt;
    }
    return place(begin, at, end).best;
  }

  /// By least squares that no one run can sway, with Siegmund's 95% limit on the likelihood ratio.
  Place place(std::size_t begin, std::size_t near, std::size_t end) const {
    constexpr double limit = 7.35;
    const double before = median_of(between(begin, near));
    const double after = median_of(between(near, end));
    const auto loss = [&](double residual) {
      return std::min(std::pow(residual / noise_.sd, 2), 9.0);
    };
    std::vector<double> losses = {0};  // For a cut at begin + 1, and so on.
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

  /// Whether a line fits the runs around a cut about as well as a step does.
  bool is_gradual(std::size_t index) const {
    const Values values = between(cuts_[index - 1], cuts_[index + 1]);
    const std::vector<double> line = line_through(values);
    const double before = level(index - 1);
    const double after = level(index);
    double gain = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double step = cuts_[index - 1] + i < cuts_[index] ? before : after;
      gain += std::abs(values[i] - line[i]) - std::abs(values[i] - step);
    }
    return gain < noise_.sd;
  }

  Estimate scatter_within(const std::vector<std::size_t>& steps) const {
    double squares = 0;
    for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
      const Values part = between(steps[i], steps[i + 1]);
      const double middle = median_of(part);
      for (const double value : part) squares += (value - middle) * (value - middle);
    }
    const auto freedom = static_cast<double>(values_.size() + 1 - steps.size());
    return {0, freedom > 0 ? std::sqrt(squares / freedom) : 0, freedom};
  }

  Values values_;
  RunNoise noise_;
  double rate_;
  std::vector<std::size_t> cuts_;
};

}  // namespace

Segmentation segment(const std::vector<double>& log_costs, double rate, double threshold) {
  if (log_costs.empty()) return {};
  return Segmenter(log_costs, rate).finish(threshold);
}

}  // namespace lockstep::stats

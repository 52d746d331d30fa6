#include "stats/round_cost.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "stats/estimate.hpp"

namespace lockstep::stats {
namespace {

using SampleField = std::function<double(const Sample&)>;

/// Gives the seconds of an iteration, or 0 if the turn has none of the stratum.
double per_iteration(const Turn& turn, const std::string& stratum, const SampleField& part) {
  const auto sample = turn.find(stratum);
  if (sample == turn.end()) return 0;
  return part(sample->second) / static_cast<double>(sample->second.iterations);
}

double typical(const Turns& reference, const Turns& turns, const std::string& stratum,
               const SampleField& part) {
  std::vector<double> own;
  std::vector<double> others;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (!turns[i].contains(stratum)) continue;
    own.push_back(per_iteration(turns[i], stratum, part));
    const double other = i < reference.size() ? per_iteration(reference[i], stratum, part) : 0;
    if (other > 0 && own.back() > 0) ratios.push_back(std::log(own.back() / other));
  }
  for (const Turn& turn : reference) {
    if (turn.contains(stratum)) others.push_back(per_iteration(turn, stratum, part));
  }
  // Sides that rebuild on different steps, or book to different phases, have too few pairs.
  if (2 * ratios.size() <= own.size()) return median(own);
  return median(others) * std::exp(median(ratios));
}

Sample sum_of_turns(const Turns& turns) {
  Sample sum;
  for (const Turn& turn : turns) {
    sum.iterations += total_of(turn).iterations;
    sum.seconds += total_of(turn).seconds;
    sum.self_contention += total_of(turn).self_contention;
  }
  return sum;
}

double cost_of(const Sample& sample) {
  return sample.seconds / static_cast<double>(sample.iterations);
}

/// Gives the standard error of the log of a ratio of sums. A step that is slow on both sides adds
/// none.
double error_of_sums(const Turns& reference, const Turns& turns) {
  const double ratio = cost_of(sum_of_turns(turns)) / cost_of(sum_of_turns(reference));
  double squares = 0;
  double sum = 0;
  for (std::size_t i = 0; i < turns.size() && i < reference.size(); ++i) {
    const Sample own = total_of(turns[i]);
    const Sample other = total_of(reference[i]);
    // A turn that goes by time may end after one interrupted step, which says little of the rest.
    const auto steps = static_cast<double>(std::min(own.iterations, other.iterations));
    squares += std::pow(steps * (cost_of(own) - ratio * cost_of(other)), 2);
    sum += steps * cost_of(own);
  }
  return std::sqrt(squares) / sum;
}

/// Costs are compared by their ratios, so those of several placements are averaged as logarithms.
double mean_cost(std::vector<double> costs, int placements) {
  if (placements == 1 || std::ranges::min(costs) <= 0) return trimmed_mean(costs).center;
  const double first = costs.front();
  for (double& cost : costs) cost = std::log(cost / first);
  return first * std::exp(stratified_mean(costs, placements).center);
}

/// A case may do other work after the cases before it than without them. A mean of the two would be
/// a time that it never took, so the more common kind of round stands in for the other.
std::vector<Cost> of_one_kind(std::vector<Cost> rounds) {
  const bool in_order =
      2 * std::ranges::count(rounds, true, &Cost::is_in_order) >= std::ssize(rounds);
  std::vector<Cost> common = rounds;
  std::erase_if(common, [&](const Cost& round) { return round.is_in_order != in_order; });
  if (common.size() == rounds.size()) return rounds;
  const auto middle = common.begin() + std::ssize(common) / 2;
  std::ranges::nth_element(common, middle, {}, &Cost::typical);
  for (Cost& round : rounds) {
    if (round.is_in_order != in_order && is_other_work(round.typical, middle->typical))
      round = *middle;
  }
  return rounds;
}

}  // namespace

Cost round_cost(const Turns& reference, const Turns& turns) {
  Turn totals;
  double iterations = 0;
  for (const Turn& turn : turns) {
    for (const auto& [stratum, sample] : turn) {
      Sample& total = totals[stratum];
      total.iterations += sample.iterations;
      total.seconds += sample.seconds;
      total.phases.insert(sample.phases.begin(), sample.phases.end());
      iterations += static_cast<double>(sample.iterations);
    }
  }

  Cost cost;
  for (const auto& [stratum, total] : totals) {
    const double frequency = static_cast<double>(total.iterations) / iterations;
    cost.mean += total.seconds / iterations;
    cost.typical += frequency * typical(reference, turns, stratum, &Sample::seconds);
    for (const auto& phase : total.phases) {
      const SampleField part = [&name = phase.first](const Sample& sample) {
        return sample.phases.contains(name) ? sample.phases.at(name) : 0;
      };
      cost.phases[phase.first] += frequency * typical(reference, turns, stratum, part);
    }
  }
  const Sample sum = sum_of_turns(turns);
  cost.self_contention = sum.self_contention / sum.seconds;
  return cost;
}

double error_of_typical(const Turns& reference, const Turns& turns) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < turns.size() && i < reference.size(); ++i) {
    ratios.push_back(std::log(cost_of(total_of(turns[i])) / cost_of(total_of(reference[i]))));
  }
  return standard_error_of_median(ratios);
}

LongRun long_run_of(const LongRunTurns& reference, const LongRunTurns& run) {
  const double first_error = error_of_typical(reference.first, run.first);
  const Sample sum = sum_of_turns(run.whole);
  double whole_error = error_of_sums(reference.whole, run.whole);
  if (run.whole.size() == 1) {
    // One long turn has no spread of its own, so that of the short ones stands in. Interleaved, it
    // averages over the noise. Alone, it is open to as much drift as a short one.
    const double averaged = std::sqrt(sum_of_turns(run.first).seconds / sum.seconds);
    whole_error = error_of_sums(reference.first, run.first) *
                  (run.interleaved ? averaged : std::sqrt(run.first.size()));
  }
  return {round_cost(reference.first, run.first).typical, cost_of(sum), sum.seconds, sum.iterations,
          std::hypot(first_error, whole_error)};
}

bool is_other_work(double seconds, double usual) {
  return seconds > 2 * usual || seconds < usual / 2;
}

Cost overall_cost(const std::vector<Cost>& rounds, int placements) {
  std::vector<double> typicals;
  std::vector<double> means;
  std::map<std::string, std::vector<double>> phases;
  for (const Cost& round : of_one_kind(rounds)) {
    typicals.push_back(round.typical);
    means.push_back(round.mean);
    for (const auto& [name, seconds] : round.phases) phases[name].push_back(seconds);
  }
  Cost cost{mean_cost(typicals, placements), mean_cost(means, placements), {}};
  for (const auto& [name, seconds] : phases) cost.phases[name] = mean_cost(seconds, placements);
  return cost;
}

std::vector<double> log_costs(const std::vector<Cost>& rounds) {
  std::vector<double> logs(rounds.size());
  std::ranges::transform(rounds, logs.begin(),
                         [](const Cost& round) { return std::log(round.typical); });
  return logs;
}

std::vector<double> log_ratios(const std::vector<Cost>& old_rounds,
                               const std::vector<Cost>& new_rounds) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < old_rounds.size() && i < new_rounds.size(); ++i) {
    ratios.push_back(std::log(new_rounds[i].typical / old_rounds[i].typical));
  }
  return ratios;
}

}  // namespace lockstep::stats

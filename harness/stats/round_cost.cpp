#include "stats/round_cost.hpp"

#include <cmath>
#include <functional>

#include "stats/trimmed.hpp"

namespace lockstep::stats {
namespace {

using Part = std::function<double(const Sample&)>;

/// Seconds an iteration; 0 if the turn has none of the stratum.
double per_iteration(const Turn& turn, const std::string& stratum, const Part& part) {
  const auto sample = turn.find(stratum);
  if (sample == turn.end()) return 0;
  return part(sample->second) / static_cast<double>(sample->second.iterations);
}

double typical(const Turns& reference, const Turns& turns, const std::string& stratum,
               const Part& part) {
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
      const Part part = [&name = phase.first](const Sample& sample) {
        return sample.phases.contains(name) ? sample.phases.at(name) : 0;
      };
      cost.phases[phase.first] += frequency * typical(reference, turns, stratum, part);
    }
  }
  return cost;
}

Cost overall_cost(const std::vector<Cost>& rounds) {
  std::vector<double> typicals;
  std::vector<double> means;
  std::map<std::string, std::vector<double>> phases;
  for (const Cost& round : rounds) {
    typicals.push_back(round.typical);
    means.push_back(round.mean);
    for (const auto& [name, seconds] : round.phases) phases[name].push_back(seconds);
  }
  Cost cost{trimmed_mean(typicals).center, trimmed_mean(means).center, {}};
  for (const auto& [name, seconds] : phases) cost.phases[name] = trimmed_mean(seconds).center;
  return cost;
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

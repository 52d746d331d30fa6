#include "explain/breakdown.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace lockstep::explain {
namespace {

/// This says which labels each function ran under, in the launch that had Kokkos's hooks.
class LabelMap {
 public:
  explicit LabelMap(const LaunchProfile& launch) {
    for (const RankProfile& rank : launch.ranks) {
      for (const StackSample& sample : rank.samples) {
        seconds_[key_of(sample)][sample.label] += sample.seconds;
        totals_[key_of(sample)] += sample.seconds;
      }
    }
  }

  /// Gives the shares of this code's time.
  std::map<std::string, double> labels_of(const StackSample& sample) const {
    const auto found = seconds_.find(key_of(sample));
    if (found == seconds_.end()) return {};
    std::map<std::string, double> shares = found->second;
    for (auto& share : shares) share.second /= totals_.at(found->first);
    return shares;
  }

  std::string main_label_of(const StackSample& sample) const {
    for (const auto& [label, share] : labels_of(sample)) {
      if (share > 0.8) return label;
    }
    return "";
  }

 private:
  static std::string key_of(const StackSample& sample) {
    return sample.call +
           (sample.place.symbol.empty() ? sample.caller.symbol + "/" : sample.place.symbol);
  }

  std::map<std::string, std::map<std::string, double>> seconds_;
  std::map<std::string, double> totals_;
};

/// This holds a launch's samples, as shares of the step. That lasts as long as its slowest thread.
struct LaneSample {
  Lane lane;
  double share;
  Activity activity;
  const StackSample* sample;
};

std::vector<LaneSample> lane_samples(const LaunchProfile& launch, const LabelMap& labels) {
  std::vector<LaneSample> all;
  std::map<Lane, double> seconds;
  double longest = 0;
  for (const RankProfile& rank : launch.ranks) {
    for (const StackSample& sample : rank.samples) {
      all.push_back({{rank.rank, sample.thread},
                     sample.seconds,
                     activity_of(sample, labels.main_label_of(sample)),
                     &sample});
      longest = std::max(longest, seconds[all.back().lane] += sample.seconds);
    }
  }
  for (LaneSample& each : all) each.share /= longest;
  return all;
}

using SideSamples = std::vector<std::vector<LaneSample>>;  ///< They go by launch.

/// Gives the share of the step in which each is not waiting.
std::map<Lane, double> busy_shares(const SideSamples& launches) {
  std::map<Lane, double> busy;
  for (const auto& samples : launches) {
    for (const LaneSample& each : samples)
      busy[each.lane] +=
          each.activity.is_waiting() ? 0 : each.share / static_cast<double>(launches.size());
  }
  return busy;
}

std::set<Lane> busiest_of(const std::map<Lane, double>& busy, double log_ratio) {
  const double tolerance = std::max(0.01, -std::expm1(-std::abs(log_ratio)) / 3);
  double most = 0;
  for (const auto& lane : busy) most = std::max(most, lane.second);
  std::set<Lane> lanes;
  for (const auto& [lane, share] : busy) {
    if (share >= most - tolerance) lanes.insert(lane);
  }
  return lanes;
}

/// Gathers parts from the shares that each side has in each launch.
class PartTable {
 public:
  explicit PartTable(const std::vector<double>& log_ratios) : log_ratios_(log_ratios) {}

  Part& part(const Activity& activity) {
    return parts_.try_emplace(activity, Part{activity, {}, std::vector<double>(log_ratios_.size())})
        .first->second;
  }

  /// Over the logarithmic mean of the two steps, so that a launch at twice the speed and one at
  /// half cancel out.
  Use& add(const Activity& activity, std::size_t launch, std::size_t side, double share) {
    const double log_ratio = log_ratios_[launch];
    const double scale = log_ratio == 0 ? 1 : log_ratio / std::expm1(log_ratio);
    Part& own = part(activity);
    own.added[launch] += scale * share * (side == 0 ? -1 : std::exp(log_ratio));
    own.uses[side].share += share / static_cast<double>(log_ratios_.size());
    return own.uses[side];
  }

  std::vector<Part> parts() const {
    const auto values = parts_ | std::views::values;
    return {values.begin(), values.end()};
  }

 private:
  const std::vector<double>& log_ratios_;
  std::map<Activity, Part> parts_;
};

/// The medians are the sharper, unless the change is in steps too rare for them.
std::vector<double> log_ratios_of(const Profiles& profiles, double expected) {
  std::vector<double> typical;
  std::vector<double> mean;
  for (const auto& [before, after] : profiles.launches) {
    typical.push_back(std::log(after.typical / before.typical));
    mean.push_back(std::log(after.mean / before.mean));
  }
  const auto miss = [&](const std::vector<double>& ratios) {
    return std::abs(stats::stratified_mean(ratios, profiles.placements).center - expected);
  };
  return miss(typical) < std::max(miss(mean), std::abs(expected) / 4) ? typical : mean;
}

std::vector<Part> parts_by_clock(const Profiles& profiles, const std::vector<double>& log_ratios) {
  PartTable table(log_ratios);
  for (std::size_t launch = 0; launch < log_ratios.size(); ++launch) {
    for (const std::size_t side : {0, 1}) {
      const LaunchProfile& own = profiles.launches[launch][side];
      for (const auto& [name, tally] : tallies_a_step(own).value_or(Tallies())) {
        if (const auto activity = activity_of_label(name))
          table.add(*activity, launch, side, tally.seconds / own.mean);
      }
    }
  }
  return table.parts();
}

struct Tables {
  PartTable parts;
  PartTable labels;
};

void add_launch(Tables& tables, std::size_t launch, std::size_t side,
                const std::vector<LaneSample>& samples, const std::set<Lane>& busiest,
                const LabelMap& labels, double launches) {
  std::set<Lane> others;
  for (const LaneSample& each : samples) {
    if (!busiest.contains(each.lane)) others.insert(each.lane);
  }
  double rest = 1;
  for (const auto& [lane, lane_share, activity, sample] : samples) {
    if (others.contains(lane)) {
      tables.parts.part(activity).uses[side].share_elsewhere +=
          lane_share / static_cast<double>(others.size()) / launches;
      continue;
    }
    const double share = lane_share / static_cast<double>(busiest.size());
    rest -= share;
    Use& use = tables.parts.add(activity, launch, side, share);
    if (is_called_from_outside(*sample, activity))
      use.callers[function_name(sample->caller)] += share / launches;
    if (!sample->caller.symbol.empty())
      use.calling_code.emplace(sample->caller.library, sample->caller.symbol);
    if (!sample->place.symbol.empty())
      use.code[{sample->place.library, sample->place.symbol}][sample->place.offset] +=
          share / launches;
    if (activity.is_waiting()) continue;
    for (const auto& [label, part] : labels.labels_of(*sample)) {
      if (const auto own = activity_of_label(label))
        tables.labels.add(*own, launch, side, share * part);
    }
    if (const std::string label = labels.main_label_of(*sample);
        label.starts_with("kernel/") && activity.kind == "function")
      use.label = label;
  }
  if (rest > 1e-9)
    tables.parts.add(waiting(), launch, side, rest);  // It had finished before the slowest.
}

}  // namespace

Breakdown break_down(const Profiles& profiles, double expected) {
  Breakdown breakdown;
  breakdown.placements = profiles.placements;
  breakdown.by_label = profiles.by_label;
  const std::vector<double>& log_ratios = breakdown.log_ratios = log_ratios_of(profiles, expected);
  if (profiles.by_label) {
    breakdown.parts = breakdown.labels = parts_by_clock(profiles, log_ratios);
    return breakdown;
  }
  const Pair<LabelMap> labels = {LabelMap(profiles.labelled[0]), LabelMap(profiles.labelled[1])};
  Pair<SideSamples> samples;
  for (const Pair<LaunchProfile>& launch : profiles.launches) {
    for (const std::size_t side : {0, 1})
      samples[side].push_back(lane_samples(launch[side], labels[side]));
  }
  const Pair<std::map<Lane, double>> busy = {busy_shares(samples[0]), busy_shares(samples[1])};
  const std::size_t slower = expected < 0 ? 0 : 1;
  const std::set<Lane> busiest = busiest_of(busy[slower], expected);
  if (busiest.size() < busy[slower].size())
    breakdown.busiest.assign(busiest.begin(), busiest.end());
  breakdown.has_other_ranks = std::ranges::any_of(busy[slower], [&](const auto& lane) {
    return !std::ranges::contains(busiest, lane.first.rank, &Lane::rank);
  });

  Tables tables{PartTable(log_ratios), PartTable(log_ratios)};
  for (const std::size_t side : {0, 1}) {
    const bool has_them =
        std::ranges::all_of(busiest, [&](const Lane& lane) { return busy[side].contains(lane); });
    const std::set<Lane> lanes = has_them ? busiest : busiest_of(busy[side], expected);
    for (std::size_t launch = 0; launch < log_ratios.size(); ++launch) {
      add_launch(tables, launch, side, samples[side][launch], lanes, labels[side],
                 static_cast<double>(log_ratios.size()));
    }
  }
  breakdown.parts = tables.parts.parts();
  breakdown.labels = tables.labels.parts();
  return breakdown;
}

}  // namespace lockstep::explain

#include "explain/attribution.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

namespace lockstep::explain {
namespace {

constexpr double one_sided = 0.025;

/// The profile's own ratio sharpens the verdict's, if it agrees with it.
double change_to_explain(const stats::Estimate& own, const CostRatio& measured) {
  const double verdict = std::log(measured.estimate);
  const double margin =
      measured.low && measured.high ? std::log(*measured.high / *measured.low) / 2 : 0;
  const double own_margin = own.margin(one_sided);
  if (!(margin > 0) || !std::isfinite(own_margin) ||
      std::abs(own.center - verdict) > margin + own_margin)
    return verdict;
  const double weight = std::pow(margin, 2) / (std::pow(margin, 2) + std::pow(own_margin, 2));
  return weight * own.center + (1 - weight) * verdict;
}

class Grouping {
 public:
  Grouping(const Breakdown& breakdown, double change)
      : breakdown_(breakdown), sign_(change < 0 ? -1 : 1) {
    for (const Part& part : breakdown.parts)
      groups_.push_back({&part, {&part}, part.added, breakdown.estimate(part.added)});
    sort();
  }

  /// What one part lost goes against the gain of one that it may have moved to.
  void net_moved_cost() {
    for (std::size_t i = groups_.size(); i-- > 0;) {
      if (gain(groups_[i]) >= 0) break;
      const Contributor& loser = groups_[i];
      if (-gain(loser) < loser.estimate.margin(one_sided)) continue;
      Contributor* partner = first_gainer(
          [&](const Contributor& other) { return are_related(*other.lead, *loser.lead); });
      if (partner == nullptr)
        partner = first_gainer([&](const Contributor& other) { return cancels(other, loser); });
      if (partner != nullptr) merge(*partner, i);
    }
    sort();
  }

  /// A new call costs its caller time too, and the functions of one kernel are one cause.
  void join_related_gains() {
    for (std::size_t i = groups_.size(); i-- > 1;) {
      const Part& part = *groups_[i].lead;
      if (!has_gained(groups_[i], one_sided)) continue;
      Contributor* partner = first_gainer([&](const Contributor& other) {
        return &other < &groups_[i] &&
               (is_new_call(part, *other.lead) || is_new_call(*other.lead, part) ||
                share_label(part, *other.lead));
      });
      if (partner == nullptr) continue;
      if (is_new_call(part, *partner->lead) && !is_new(*partner->lead) &&
          gain(groups_[i]) > gain(*partner) / 4)
        partner->lead = &part;
      merge(*partner, i);
    }
    sort();
  }

  double gain(const Contributor& group) const { return sign_ * group.estimate.center; }
  bool has_gained(const Contributor& group, double tail) const {
    return gain(group) > group.estimate.margin(tail);
  }
  const std::vector<Contributor>& groups() const { return groups_; }

 private:
  static bool share_label(const Part& a, const Part& b) {
    return !a.label().empty() && a.label() == b.label();
  }

  static bool are_related(const Part& a, const Part& b) {
    return is_called_from(a, b) || is_called_from(b, a) || share_label(a, b) ||
           (a.activity.is_waiting() && b.activity.is_waiting());
  }

  /// Only the slower side runs it.
  bool is_new(const Part& part) const {
    const std::size_t slower = sign_ > 0 ? 1 : 0;
    return part.uses[1 - slower].share < part.uses[slower].share / 20;
  }

  bool is_new_call(const Part& callee, const Part& caller) const {
    return callee.activity.kind == "function" && is_new(callee) && is_called_from(callee, caller);
  }

  /// Less waiting is room that the largest gain has used up.
  bool cancels(const Contributor& gainer, const Contributor& loser) const {
    if (loser.lead->activity.is_waiting()) return &gainer == &groups_.front();
    return gain(gainer) > -gain(loser) * 0.75 &&
           (gain(gainer) < -gain(loser) * 1.33 || &gainer == &groups_.front());
  }

  template <class Test>
  Contributor* first_gainer(const Test& test) {
    const auto found = std::ranges::find_if(groups_, [&](const Contributor& each) {
      return has_gained(each, one_sided) && test(each);
    });
    return found == groups_.end() ? nullptr : &*found;
  }

  void merge(Contributor& into, std::size_t index) {
    Contributor& from = groups_[index];
    std::ranges::transform(into.added, from.added, into.added.begin(), std::plus());
    into.parts.append_range(from.parts);
    into.estimate = breakdown_.estimate(into.added);
    groups_.erase(groups_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  void sort() {
    std::ranges::stable_sort(groups_, std::greater(),
                             [&](const Contributor& group) { return gain(group); });
  }

  const Breakdown& breakdown_;
  double sign_;
  std::vector<Contributor> groups_;
};

}  // namespace

bool has_changed(const CostRatio& ratio, double threshold) {
  const bool is_established = ratio.low > 1.0 || (ratio.high && *ratio.high < 1);
  return is_established && std::abs(std::log(ratio.estimate)) > std::log1p(threshold) / 2;
}

bool is_called_from(const Part& callee, const Part& caller) {
  return std::ranges::any_of(
      callee.uses, [&](const Use& use) { return use.callers.contains(caller.activity.name); });
}

Attribution attribute(const Breakdown& breakdown, const CostRatio& measured) {
  constexpr double min_share = 0.08;
  constexpr std::size_t max_contributors = 4;
  const stats::Estimate total = breakdown.estimate(breakdown.log_ratios);
  Attribution attribution{change_to_explain(total, measured)};
  const bool saw_more = total.center / attribution.change > 1 &&
                        std::abs(total.center - attribution.change) > total.margin(one_sided);
  attribution.whole = saw_more ? total.center : attribution.change;
  const double size = std::abs(attribution.whole);
  Grouping grouping(breakdown, attribution.change);
  grouping.net_moved_cost();
  grouping.join_related_gains();

  // Only these could have been found by chance.
  const auto tests = std::ranges::count_if(breakdown.parts, [&](const Part& part) {
    return std::max(part.uses[0].share, part.uses[1].share) > min_share * size / (1 + size);
  });
  double explained = 0;
  double doubt = 0;
  std::vector<double> rest = breakdown.log_ratios;
  for (const Contributor& group : grouping.groups()) {
    if (grouping.gain(group) < min_share * size ||
        attribution.contributors.size() == max_contributors)
      break;
    if (!grouping.has_gained(group,
                             one_sided / static_cast<double>(std::max<std::ptrdiff_t>(tests, 1))))
      continue;
    attribution.contributors.push_back(group);
    explained += grouping.gain(group);
    doubt = std::hypot(doubt, group.estimate.margin(one_sided));
    std::ranges::transform(rest, group.added, rest.begin(), std::minus());
  }
  // A lone cause needs no narrow interval of its own if no room is left for another.
  if (attribution.contributors.size() == 1) {
    const stats::Estimate others = breakdown.estimate(rest);
    doubt = std::min(doubt, std::abs(others.center) + others.margin(one_sided));
  }

  const bool adds_up = std::abs(explained - size) < 0.15 * size && doubt < 0.15 * size;
  attribution.is_clear = adds_up || (total.margin(one_sided) < 0.05 * size && doubt < 0.05 * size);
  return attribution;
}

}  // namespace lockstep::explain

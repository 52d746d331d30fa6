#include "explain/causes.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "explain/counts.hpp"
#include "explain/function_change.hpp"
#include "model/ranks.hpp"

#include "stats/kernel_resources.hpp"

namespace lockstep::explain {
namespace {

/// Letters and digits alone, in lower case, of the last part of a name.
std::string bare_name(const std::string& name) {
  std::string bare = name.substr(0, name.find_first_of("/<"));
  bare = lower_case(bare.substr(bare.rfind(':') + 1));
  std::erase_if(bare, [](unsigned char c) { return std::isalnum(c) == 0; });
  return bare;
}

std::string describe_resources(const KernelResources& before, const KernelResources& after) {
  std::vector<std::string> changes;
  const auto add = [&](const char* name, long from, long to, const char* unit) {
    if (from != to)
      changes.push_back(std::format("{0} went from {1}{3} to {2}{3}", name, from, to, unit));
  };
  add("registers", before.registers, after.registers, "");
  if (before.amd && after.amd)
    add("accumulator registers", before.amd->accumulator, after.amd->accumulator, "");
  add("spills", before.spill_store_bytes, after.spill_store_bytes, " B");
  add("occupancy", std::lround(100 * before.occupancy), std::lround(100 * after.occupancy), "%");
  return join(changes, ", ");
}

class Describer {
 public:
  Describer(const Breakdown& breakdown, const Attribution& attribution, const Subject& subject,
            const std::vector<Side>& pair, Profile& profile, Clock::time_point deadline)
      : breakdown_(breakdown),
        attribution_(attribution),
        subject_(subject),
        pair_(pair),
        profile_(profile),
        slower_(attribution.change < 0 ? 0 : 1),
        code_(pair, breakdown, slower_, deadline),
        kernels_(resources::judge(pair[0].resources.kernels, pair[1].resources.kernels, {})) {}

  /// The log ratio is shared out over the seconds that it stands for.
  double seconds_of(double log_part) const {
    return log_part / attribution_.whole * std::expm1(attribution_.change) *
           subject_.old_seconds.value();
  }

  Cause cause_of(const Contributor& contributor) {
    const Part& part = *contributor.lead;
    Cause cause{part.activity.kind, part.activity.name, part.activity.kind == "kernel",
                contributor.estimate.center / attribution_.whole, time_of(contributor.estimate)};
    std::vector<std::string> clauses;
    if (part.activity.kind == "function") {
      clauses = describe_function(contributor, cause);
    } else {
      clauses = {describe_count(part.activity.tally), resources_of(part)};
      const std::string caller = code_.caller_of(part);
      if (!caller.empty() && !caller.starts_with("Kokkos::") && part.activity.kind != "waiting")
        clauses.push_back("the call is in " + caller);
      if (part.activity.kind == "mpi" && clauses.front().empty())
        clauses.front() = "it is called as often, and waits or takes longer";
    }
    std::erase(clauses, "");
    cause.detail = join(clauses, "; ");
    return cause;
  }

  /// Gives those that moved most, either way.
  std::vector<TimeRow> rows_of(const std::vector<Part>& parts) const {
    constexpr std::size_t max_rows = 10;
    constexpr double min_share = 0.002;
    std::vector<std::pair<const Part*, stats::Estimate>> all;
    for (const Part& part : parts) {
      if (std::max(part.uses[0].share, part.uses[1].share) > min_share)
        all.emplace_back(&part, breakdown_.estimate(part.added));
    }
    std::ranges::stable_sort(all, std::greater(),
                             [](const auto& each) { return std::abs(each.second.center); });
    all.resize(std::min(all.size(), max_rows));
    std::ranges::stable_sort(all, std::greater(), [&](const auto& each) {
      return each.second.center * attribution_.change;
    });
    std::vector<TimeRow> rows;
    for (const auto& [part, estimate] : all) {
      const bool matters = std::abs(estimate.center) > std::abs(attribution_.change) / 10;
      rows.push_back({part->activity.name,
                      resources_of(*part) + (matters ? code_.line_of(*part) : ""),
                      part->uses[0].share * subject_.old_seconds.value(), time_of(estimate)});
    }
    return rows;
  }

 private:
  AddedTime time_of(const stats::Estimate& estimate) const {
    const double margin = estimate.margin(0.025);
    if (!std::isfinite(margin)) return {seconds_of(estimate.center)};
    return {seconds_of(estimate.center), seconds_of(estimate.center - margin),
            seconds_of(estimate.center + margin)};
  }

  /// The result is empty unless it changed.
  std::string describe_count(const std::string& tally) const {
    if (tally.empty()) return "";
    std::vector<std::string> names = {count_name(tally), bytes_name(tally)};
    if (tally == "heap/") names.insert(names.begin(), count_name("allocation/"));
    for (const std::string& name : names) {
      const auto row = std::ranges::find(profile_.counts, name, &CountRow::name);
      if (row != profile_.counts.end() && row->changed)
        return lockstep::describe_count(*row, profile_.per);
    }
    return "";
  }

  /// A label says nothing of its functor, so this goes by like names, or by the one that the case
  /// calls its main kernel.
  std::string resources_of(const Part& part) const {
    if (part.activity.kind != "kernel") return "";
    const std::string label = bare_name(part.activity.name);
    const bool is_main = part.uses[0].share > 0.5;
    for (const Finding& row : kernels_) {
      if (!row.old_kernel || !row.new_kernel || row.new_kernel->arch != pair_[1].gpu_arch) continue;
      const std::string name = bare_name(row.name);
      const bool matches = is_main && !subject_.main_kernel.empty()
                               ? row.name.ends_with(subject_.main_kernel)
                               : !label.empty() && name.ends_with(label);
      const std::string changes = describe_resources(*row.old_kernel, *row.new_kernel);
      if (matches && !changes.empty()) return changes;
    }
    return "";
  }

  std::string name_busiest() const {
    std::vector<int> ranks;
    for (const Lane& lane : breakdown_.busiest) {
      if (!std::ranges::contains(ranks, lane.rank)) ranks.push_back(lane.rank);
    }
    return breakdown_.has_other_ranks
               ? name_ranks(ranks, pair_[slower_].hosts)
               : "only " + counted(breakdown_.busiest.size() / ranks.size(), "thread");
  }

  /// The others gained little of what the busiest did.
  bool is_uneven(const Part& part) const {
    const auto& [before, after] = part.uses;
    const double ratio = std::exp(attribution_.change);
    const double elsewhere = after.share_elsewhere * ratio - before.share_elsewhere;
    return !breakdown_.busiest.empty() && elsewhere / (after.share * ratio - before.share) < 0.25;
  }

  std::vector<std::string> describe_function(const Contributor& contributor, Cause& cause) {
    const Part& part = *contributor.lead;
    auto [change, difference] = code_.change_in(contributor);
    if (!difference.lines.empty()) profile_.code.push_back(std::move(difference));
    const std::string line = code_.line_of(part);
    const std::string at_line = line.empty() ? "" : " (" + line + ")";
    cause.kind = change.kind;
    const Use& faster = part.uses[1 - slower_];
    const bool is_shared = faster.share_elsewhere > faster.share / 3;
    if (is_uneven(part) && is_shared &&
        (change.kind == "identical" || change.kind == "code" || change.kind == "function")) {
      cause.kind = "imbalance";
      cause.name =
          breakdown_.has_other_ranks ? "imbalance between ranks" : "imbalance between threads";
      return {std::format("{}{} takes {} time on {}, for which the others wait", part.activity.name,
                          at_line, slower_ == 1 ? "more" : "less", name_busiest())};
    }
    if (!part.label().empty()) {
      cause.name = activity_of_label(part.label()).value().name;
      cause.is_label = true;
      const std::string launches = describe_count(part.label());
      if (!launches.empty() && (change.kind == "identical" || change.kind == "moved" ||
                                change.kind == "call" || change.kind == "function")) {
        cause.kind = "kernel";
        return {launches};
      }
    }
    const std::string subject = cause.is_label ? part.activity.name : "it";
    return {(change.phrase.empty() ? "the time is in " + part.activity.name
                                   : subject + " " + change.phrase) +
                at_line,
            is_uneven(part) && breakdown_.has_other_ranks
                ? "that is on " + name_busiest() + " alone"
                : ""};
  }

  const Breakdown& breakdown_;
  const Attribution& attribution_;
  const Subject& subject_;
  const std::vector<Side>& pair_;
  Profile& profile_;
  std::size_t slower_;
  CodeReader code_;
  std::vector<Finding> kernels_;
};

}  // namespace

void describe(Explanation& explanation, const Breakdown& breakdown, const Attribution& attribution,
              const Subject& subject, const std::vector<Side>& pair, Clock::time_point deadline) {
  Profile& profile = explanation.profile.value();
  Describer describer(breakdown, attribution, subject, pair, profile, deadline);
  profile.unexplained = profile.change = describer.seconds_of(attribution.whole);
  for (const Contributor& contributor : attribution.contributors) {
    profile.unexplained -=
        explanation.causes.emplace_back(describer.cause_of(contributor)).added.seconds;
  }
  profile.labels = describer.rows_of(breakdown.labels);
  if (!breakdown.by_label) profile.functions = describer.rows_of(breakdown.parts);
}

}  // namespace lockstep::explain

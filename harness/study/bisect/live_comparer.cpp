#include "study/bisect/live_comparer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <format>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "explain/explain.hpp"
#include "gpu/signature.hpp"
#include "side/layouts.hpp"
#include "side/selection.hpp"
#include "stats/estimate.hpp"
#include "stats/kernel_resources.hpp"
#include "study/bisect/revision_sides.hpp"
#include "study/compare_sides.hpp"
#include "study/unchanged.hpp"

namespace lockstep {
namespace {

std::string rough_duration(double seconds) {
  constexpr double minute = 60;
  return seconds < 1.5 * minute ? std::format("{:.0f} s", std::ceil(seconds))
                                : std::format("{:.0f} minutes", seconds / minute);
}

class LiveComparer : public search::RevisionComparer {
 public:
  LiveComparer(const SearchSpace& space, const BisectRequest& request, Bisection& bisection)
      : space_(space),

        experiment_(request.experiment),
        bisection_(bisection),
        sides_(space, request.experiment, bisection),
        commentary_(bisection) {}

  std::optional<std::string> prepare(const std::string& id) override { return sides_.prepare(id); }
  std::string identity(const std::string& id) override { return sides_.identity(id); }

  void follow(const std::string& case_name) override { sides_.follow(followed_ = case_name); }

  void tell_range(std::size_t suspects) override { commentary_.tell_range(followed_, suspects); }

  void tell_culprit(const Culprit& culprit) override {
    Culprit described = culprit;
    std::ranges::for_each(described.suspects, space_.describe);
    commentary_.tell_culprit(described);
  }

  QueryResult answer(const Query& query) override {
    const bool is_half = query.purpose == Query::Purpose::half;
    constexpr std::array doings = {"comparing the ends", "comparing", "confirming",
                                   "comparing the rest,"};
    (is_half ? show_status : announce)(
        std::format("{} {} to {}", doings.at(static_cast<std::size_t>(query.purpose)),
                    short_name(query.from), short_name(query.to)));
    // Swapping the sides makes a gain a loss, which is what the statistics are strict about.
    const std::string& old_id = bisection_.faster ? query.to : query.from;
    const std::string& new_id = bisection_.faster ? query.from : query.to;
    const auto pair =
        sides_.pair(old_id, new_id, is_half ? std::vector<std::string>() : query.cases);
    if (!pair)
      return {{{followed_, Verdict::failed, 0, 0, 0, 0, "its kernel cannot be built"}}, 0, true};
    const std::vector<Side>& sides = *pair;

    QueryResult reading;
    const bool is_one_build = sides[0].tree && sides[0].tree == sides[1].tree;
    const Comparison comparison =
        is_one_build ? all_unchanged(query.cases, experiment_.rules)
                     : compare_sides(sides[0], sides[1], experiment_, scope_of(query, sides));
    for (const Finding& row : comparison.cases) {
      if (!is_main_row(row, comparison)) continue;
      CaseChange& change = reading.changes.emplace_back(change_of(row, old_id, new_id));
      if (row.ratio && !row.new_side.workload.unit)
        change.from_seconds = bisection_.faster ? row.new_seconds : row.old_seconds;
      const bool straddles = change.low < query.boundary && change.high >= query.boundary;
      reading.open = reading.open || (is_half ? change.is_measured() && straddles
                                              : change.verdict == Verdict::undecided ||
                                                    change.verdict == Verdict::failed);
    }
    commentary_.tell_answer(query, reading.changes);
    return reading;
  }

  std::vector<Finding> compare_kernels(const Culprit& finding) override {
    follow(finding.changes.front().name);
    const auto pair = sides_.pair(finding.from, finding.to, {});
    if (!pair) return {};
    std::vector<Finding> rows = resources::judge(
        pair->front().resources.kernels, pair->back().resources.kernels, experiment_.rules.limits);
    if (sides_.builds_in_parts()) {  // The two may not hold the same kernels.
      std::erase_if(rows, [](const Finding& row) { return !row.old_kernel || !row.new_kernel; });
    }
    return rows;
  }

  void explain(Culprit& culprit) override {
    const CaseChange& change = culprit.changes.front();
    const std::optional<CostRatio> ratio = cost_ratio_of(change, bisection_);
    if (!ratio) return;
    follow(change.name);
    std::vector<Side> pair =
        sides_.pair(culprit.from, culprit.to, {}).value_or(std::vector<Side>());
    if (pair.empty()) return;
    for (Side& side : pair) side = with_layouts(std::move(side), experiment_.selection);
    culprit.old_executable = pair[0].executable;
    culprit.new_executable = pair[1].executable;
    const Seconds time = experiment_.method.time_to_explain;
    if (time > Seconds(0))
      culprit.explanation =
          explain::explain_case({change.name, *ratio}, pair, experiment_, from_now(time));
  }

 private:
  Scope scope_of(const Query& query, const std::vector<Side>& pair) const {
    Scope scope{query.cases, query.sharing(), false};
    if (query.purpose == Query::Purpose::half) scope.boundary = std::expm1(query.boundary);
    if (sides_.builds_in_parts()) {
      std::erase_if(scope.names, [&](const std::string& name) {
        return name != followed_ && !(pair[0].has_case(name) && pair[1].has_case(name));
      });
    }
    return scope;
  }

  const SearchSpace& space_;

  const Experiment& experiment_;
  Bisection& bisection_;
  RevisionSides sides_;
  Commentary commentary_;
  std::string followed_;
};

}  // namespace

void Commentary::tell_answer(const Query& query, const std::vector<CaseChange>& changes) const {
  if (changes.empty()) return;
  const CaseChange& worst = changes.front();
  const std::optional<CostRatio> ratio = cost_ratio_of(worst, bisection_);
  const auto moved = std::ranges::count(changes, Verdict::slower, &CaseChange::verdict);
  std::string word(to_string(plain_verdict(worst.verdict, bisection_)));
  if (ratio)
    word = worst.reason == CaseChange::unchanged ? "is unchanged" : format_change(ratio) + " time";
  announce(std::format(
      "  {} to {}: {} {}{}", short_name(query.from), short_name(query.to), worst.name, word,
      query.purpose == Query::Purpose::half
          ? ""
          : std::format("; {} of {} moved", moved,
                        counted(changes.size(), bisection_.timed ? "case" : "kernel"))));
}

void Commentary::tell_range(const std::string& case_name, std::size_t suspects) {
  const Clock::time_point now = Clock::now();
  if (last_halving_ && suspects < last_suspects_)
    halving_seconds_.push_back(Seconds(now - *last_halving_).count());
  last_halving_ = now;
  last_suspects_ = suspects;
  const auto cuts = std::bit_width(suspects - 1);
  // The last cut is followed by its confirmation.
  const std::string time = halving_seconds_.empty()
                               ? ""
                               : ", about " + rough_duration(static_cast<double>(cuts + 1) *
                                                             stats::median(halving_seconds_));
  announce(std::format("{} left for {}: {}{}", counted(suspects, bisection_.noun), case_name,
                       counted(cuts, "more cut"), time));
}

void Commentary::tell_culprit(const Culprit& finding) const {
  std::vector<std::string> titles;
  titles.reserve(finding.suspects.size());
  for (const Suspect& suspect : finding.suspects)
    titles.push_back(trim(short_name(suspect.id) + " " + suspect.subject));
  const CaseChange& change = finding.changes.front();
  announce(std::format("culprit for {}: {}",
                       trim(change.name + " " + format_change(cost_ratio_of(change, bisection_))),
                       join(titles, ", or ")));
}

CaseChange change_of(const Finding& row, const std::string& old_id, const std::string& new_id) {
  CaseChange change{row.name, row.verdict};
  change.reason = row.reason;
  if (row.basis == Basis::compiled) {  // It is worse or it is not, and there is no doubt.
    change.size = change.low = change.high = row.verdict == Verdict::slower ? 1 : 0;
    change.threshold = 0.5;
    return change;
  }
  change.threshold = std::log1p(row.threshold);
  if (row.old_side.status == Status::failed) change.failed_at = old_id;
  const bool is_lost = row.new_side.status == Status::skipped && row.verdict == Verdict::failed;
  if (row.new_side.status == Status::failed || is_lost) change.failed_at = new_id;
  if (row.is_unchanged) {
    change.low = change.high = 0;
    change.reason = CaseChange::unchanged;
  }
  if (!row.ratio) return change;
  change.size = std::log(row.ratio->estimate);
  if (row.ratio->low && row.ratio->high) {
    change.low = std::max(std::log(*row.ratio->low), -CaseChange::unbounded);
    change.high = std::min(std::log(*row.ratio->high), CaseChange::unbounded);
  }
  return change;
}

std::unique_ptr<search::RevisionComparer> make_live_comparer(const SearchSpace& space,
                                                             const BisectRequest& request,
                                                             Bisection& bisection) {
  return std::make_unique<LiveComparer>(space, request, bisection);
}

}  // namespace lockstep

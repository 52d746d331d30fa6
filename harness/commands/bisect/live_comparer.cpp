#include "commands/bisect/live_comparer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/process/progress.hpp"
#include "base/text.hpp"
#include "explain/explain.hpp"
#include "gpu/signature.hpp"
#include "judge/kernel_resources.hpp"
#include "measure/selection.hpp"
#include "measure/side_by_side.hpp"
#include "sides/distinct_sides.hpp"
#include "sides/kernels.hpp"

namespace lockstep {
namespace {

class LiveComparer : public search::RevisionComparer {
 public:
  LiveComparer(const SearchSpace& space, const BisectRequest& request, Bisection& bisection)
      : space_(space), request_(request), experiment_(request.experiment), bisection_(bisection) {}

  std::optional<std::string> prepare(const std::string& id) override {
    std::optional<std::string> trouble;
    try {
      trouble = try_prepare(id);
    } catch (const Error& error) {
      // A module that will not load is one environment's fault. For a commit, it is nobody's.
      if (space_.is_of_commits || error.code() != ExitCode::usage) throw;
      trouble = "cannot be set up: " + error.full_text();
    }
    if (trouble && !trouble->empty()) {
      announce(short_name(id) + " " + trouble->substr(0, trouble->find('\n')));
    }
    return trouble;
  }

  Reading answer(const Question& question) override {
    constexpr std::array doings = {"comparing the ends", "comparing", "confirming",
                                   "comparing the rest,"};
    announce(fmt::format("{} {} to {}", doings.at(static_cast<std::size_t>(question.purpose)),
                         short_name(question.from), short_name(question.to)));
    // Swapping the sides makes a gain a loss, which is what the statistics are strict about.
    const std::string& old_id = bisection_.faster ? question.to : question.from;
    const std::string& new_id = bisection_.faster ? question.from : question.to;
    const std::vector<ProbedSide> sides = {side(old_id), side(new_id)};

    Reading reading;
    for (const CaseVerdict& row :
         request_.resources_only ? read(sides, question) : time(sides, question)) {
      if (row.basis == Basis::compiled && !request_.resources_only) continue;
      const CaseChange& change = reading.changes.emplace_back(change_of(row, old_id, new_id));
      const bool straddles = change.low < question.boundary && change.high >= question.boundary;
      reading.open = reading.open || (question.purpose == Question::Purpose::half
                                          ? change.is_measured() && straddles
                                          : change.verdict == Verdict::undecided ||
                                                change.verdict == Verdict::failed);
    }
    return reading;
  }

  std::string identity(const std::string& id) override {
    if (sides_.contains(id) && space_.prepare(id).build.fresh) sides_.erase(id);
    std::string text;
    for (const auto& [name, value] : side(id).fingerprint.software) {
      if (name.starts_with("library.")) text += value;
    }
    for (const BuildInput& input : builds_.at(id).inputs) text += input.digest;
    return " " + digest(text);
  }

  std::vector<CaseVerdict> compare_kernels(const std::string& from,
                                           const std::string& to) override {
    return resources::judge(side(from).resources.kernels, side(to).resources.kernels,
                            experiment_.rules.limits);
  }

  void explain(Finding& step) override {
    const CaseChange& change = step.changes.front();
    const std::optional<CostRatio> ratio = cost_ratio_of(change, bisection_);
    if (!ratio) return;
    const std::vector<ProbedSide> pair = {side(step.from), side(step.to)};
    step.old_executable = pair[0].executable;
    step.new_executable = pair[1].executable;
    const Seconds time = experiment_.method.time_to_explain;
    if (time > Seconds(0))
      step.explanation =
          explain::explain_case({change.name, *ratio}, pair, experiment_, from_now(time));
  }

 private:
  std::optional<std::string> try_prepare(const std::string& id) {
    const auto [build, prepared] = space_.prepare(id);
    bisection_.builds += build.fresh ? 1 : 0;
    if (build.state == Build::State::missing) return std::nullopt;
    if (build.state == Build::State::broken) return build.trouble;
    ProbedSide probed;
    try {
      if (request_.resources_only) {
        probed.side = prepared;
        probed.resources = kernels_of(prepared).resources;
      } else {
        probed = probe_kept(prepared, build.worker);
        require_use_of_libraries(space_.setup(id), probed);
      }
    } catch (const Error& error) {
      if (error.code() == ExitCode::absent && is_end(id)) throw;
      return "does not run: " + error.full_text();
    }
    if (is_end(id) && !build.checkout.empty() && !request_.resources_only) {
      require_own_code(probed, build.checkout, space_.users_tree, experiment_.selection);
    }
    if (is_end(id) || !space_.is_of_commits) {
      std::ranges::copy(unused_option_warnings(space_.setup(id), build),
                        std::back_inserter(bisection_.notes));
    }
    sides_[id] = std::move(probed);
    builds_[id] = build;
    const std::string& good = bisection_.good.id;
    const std::string& bad = bisection_.bad.id;
    if (is_end(id) && builds_.contains(good) && builds_.contains(bad)) {
      require_use_of_options(
          {{space_.setup(good), builds_[good]}, {space_.setup(bad), builds_[bad]}});
    }
    return "";
  }

  bool is_end(const std::string& id) const {
    return id == bisection_.good.id || id == bisection_.bad.id;
  }

  /// After a restart, the state knows that a revision is fine before this run has seen it.
  const ProbedSide& side(const std::string& id) {
    if (sides_.contains(id)) return sides_.at(id);
    const std::string trouble =
        prepare(id).value_or("is no longer in the cache, and --no-build is set");
    if (trouble.empty()) return sides_.at(id);
    throw Error(ExitCode::failed, short_name(id) + " was fine earlier, but " + trouble,
                "Mend that and run the same command again, or add --restart.");
  }

  std::vector<CaseVerdict> time(const std::vector<ProbedSide>& sides,
                                const Question& question) const {
    if (question.purpose == Question::Purpose::half) {
      return {screen(sides, question.cases.front(), std::expm1(question.boundary), experiment_)};
    }
    const std::vector<std::string> names =
        question.cases.empty() ? select_cases(sides, experiment_.selection) : question.cases;
    return compare_live(sides, names, experiment_, question.sharing()).front().comparison.cases;
  }

  std::vector<CaseVerdict> read(const std::vector<ProbedSide>& sides,
                                const Question& question) const {
    if (question.cases.empty())
      return lockstep::compare_kernels(kernels_of(sides[0].side), kernels_of(sides[1].side),
                                       experiment_.selection, experiment_.rules)
          .cases;
    const std::vector<CaseVerdict> all = resources::judge(
        sides[0].resources.kernels, sides[1].resources.kernels, experiment_.rules.limits);
    std::vector<CaseVerdict> rows;
    for (const std::string& name : question.cases) {
      // A kernel's name holds the bounds that its source sets, which may be what changed.
      const auto row = std::ranges::find_if(all, [&](const CaseVerdict& each) {
        return resources::without_bounds(each.name) == resources::without_bounds(name) &&
               (each.name == name || std::ranges::count(all, name, &CaseVerdict::name) == 0);
      });
      CaseVerdict& own = rows.emplace_back(row == all.end() ? CaseVerdict() : *row);
      own.name = name;
      if (row != all.end()) continue;
      own.verdict = Verdict::failed;
      own.reason = "it lacks this kernel";
    }
    return rows;
  }

  const SearchSpace& space_;
  const BisectRequest& request_;
  const Experiment& experiment_;
  Bisection& bisection_;
  std::map<std::string, ProbedSide> sides_;
  std::map<std::string, Build> builds_;
};

}  // namespace

CaseChange change_of(const CaseVerdict& row, const std::string& old_id, const std::string& new_id) {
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

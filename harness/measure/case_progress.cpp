#include "measure/case_progress.hpp"

#include <algorithm>

#include "measure/loop_shift.hpp"
#include "stats/counters.hpp"
#include "stats/round_cost.hpp"

namespace lockstep {
namespace {

/// Each rank's figures are kept for this many rounds only, as there may be thousands of ranks.
constexpr std::size_t rounds_kept_by_rank = 5;

constexpr std::size_t rounds_to_suspect = 3;

/// A search for the hot loop takes several times as long as a short round. In a large suite, that
/// would keep a slower case waiting for its first round.
std::size_t rounds_before_search(std::size_t cases) {
  constexpr std::size_t large_suite = 100;
  return cases < large_suite ? 0 : rounds_to_suspect;
}

std::size_t long_runs_of(const CaseSeries& series) {
  std::size_t long_runs = 0;
  for (const SideSeries& side : series.sides)
    long_runs = std::max(long_runs, side.long_runs.size());
  return long_runs;
}

}  // namespace

CaseProgress::CaseProgress(CaseSeries series, std::set<std::size_t> sides, std::size_t cases,
                           bool alternate, const StopRule& stop)
    : series_(std::move(series)),
      sides_(std::move(sides)),
      round_of_search_(rounds_before_search(cases)),
      told_to_alternate_(alternate),
      alternates_(alternate),
      stop_(stop),
      job_{series_.name} {
  if (sides_.empty()) need_.reset();
}

CaseRequest CaseProgress::request(double usual_round) const {
  const NextJob& need = need_.value();
  const bool is_as_built = need.kind == JobKind::as_built || series_.schedule.placements == 1 ||
                           (doubt_ && !doubt_->works_as_built);
  LaunchKinds kinds;
  if (is_as_built) {
    kinds.set(as_built_kind);
  } else if (doubt_) {
    kinds.set(doubt_->launch_kind);
  } else if (need.kind == JobKind::long_run) {
    kinds = profile_.steady_layouts();
    if ((kinds & ~had_long_run_in_).any()) kinds &= ~had_long_run_in_;
  } else {
    kinds = (1U << static_cast<unsigned>(placements_a_cycle)) - 1;
    for (const std::size_t done : placements_) kinds.reset(done);
    if (series_.schedule.code_moves)
      kinds <<= (rounds_of(series_) - placements_.size()) % layouts_a_set;
  }
  const double round =
      series_.schedule.round_seconds > 0 ? series_.schedule.round_seconds : usual_round;
  const bool has_open_failure = doubts_layout() || (crowding_ && rounds_of(series_) == 0);
  return {kinds,

          spent_,
          need.kind == JobKind::long_run ? series_.schedule.long_run_seconds : round,
          need.excess_over_threshold,
          rounds_of(series_) > 0,
          {series_.schedule.code_moves, alternates_, is_as_built ? Shifts() : loop_shifts_},
          need.is_unverified,
          has_open_failure};
}

CaseJob& CaseProgress::begin_job(bool others_wait) {
  job_.kind = need_.value().kind;
  job_.rounds = rounds_of(series_);
  job_.scatter = need_->scatter;
  job_.may_postpone = others_wait && !doubt_ && spent_ == 0 && !alternates_;
  job_.worth_of_hot_loop = worth_of_hot_loop();
  job_.postponed = false;
  job_.seconds = 0;
  job_.results.clear();
  for (const std::size_t side : sides_) job_.results[side] = {};
  return job_;
}

/// Gives true if the job has only served to test a layout. Once that is cleared, it puts the first
/// job's results and `launch_kind` back.
bool CaseProgress::tests_layout(std::size_t& launch_kind) {
  const auto has_no_figure = [](const auto& each) {
    const SideResult& result = each.second;
    return result.status > Status::measured && !result.has_hung && !result.throttled_out;
  };
  if (!doubt_) {
    const auto first = std::ranges::find_if(job_.results, has_no_figure);
    if (first == job_.results.end() || trusts_layouts_ || !series_.schedule.code_moves ||
        launch_kind == as_built_kind)
      return false;
    doubt_ = {launch_kind, job_.results, first->first};
    return true;
  }

  const Status status = job_.results.at(doubt_->side).status;
  const bool another_failed = std::ranges::any_of(
      job_.results, [](const auto& each) { return each.second.status == Status::failed; });
  if (status == Status::absent && !another_failed)
    return true;  // The launch ended before its turn.
  if (!doubt_->works_as_built && status == Status::measured) {
    doubt_->works_as_built = true;
    return true;
  }
  if (doubt_->works_as_built && (status != Status::measured)) {
    stop_moving_code();
    return true;
  }
  launch_kind = doubt_->launch_kind;
  job_.results = std::exchange(doubt_, std::nullopt).value().results;
  trusts_layouts_ = true;
  return false;
}

void CaseProgress::stop_moving_code() {
  const LayoutDoubt doubt = std::exchange(doubt_, std::nullopt).value();
  const std::string& reason = doubt.results.at(doubt.side).reason;
  fault_of_layouts_ = reason.substr(0, reason.find('\n'));
  series_.schedule.code_moves = false;
  series_.schedule.layouts = {};
  loop_shifts_.clear();
  job_.results.clear();
  start_again();
}

/// The rounds so far were placed otherwise than those to come. A side that had its verdict comes
/// back, as its rounds were paired with the first side's.
void CaseProgress::start_again() {
  for (std::size_t side = 0; side < series_.sides.size(); ++side) {
    if (series_.sides[side].status == Status::measured) sides_.insert(side);
    if (sides_.contains(side)) series_.sides[side] = {};
  }
  placements_.clear();
  profile_ = {};
  need_ = NextJob();
}

void CaseProgress::end_job(std::size_t launch_kind, double launch_share) {
  if (tests_layout(launch_kind)) return;
  const auto& results = job_.results;
  const auto with_status = [&](Status status) {
    return std::ranges::find(results, status, [](const auto& each) { return each.second.status; });
  };
  for (const auto& [side, result] : results) {
    series_.sides[side].throttled_turns += result.throttled_turns;
  }
  if (job_.seconds > 0) spent_ += job_.seconds + launch_share;
  if (const auto failed = with_status(Status::failed); failed != results.end()) {
    if (failed->second.throttled_out && rounds_of(series_) > 0) return;  // It may pass.
    if (!failed->second.maybe_crowded || rounds_of(series_) > 0) {
      fail(failed->first, failed->second.reason);
      return;
    }
    alternates_ = crowding_.has_value();
    crowding_ = {failed->first, failed->second.reason};
  } else if (job_.postponed) {  // A set-up holds a step, and a round at least one more.
    series_.schedule.round_seconds = 2 * job_.seconds * static_cast<double>(results.size());
  } else if (with_status(Status::absent) != results.end()) {
    return;  // The launch ended before its turn.
  } else if (crowding_ && !alternates_) {
    fail(crowding_->first, crowding_->second);
  } else {
    record_time(launch_share);
    if (lines_up_loops() || gives_up_shortening()) return;
    record_figures();
    if (launch_kind != as_built_kind) record_layout(launch_kind);
    ask_stop_rule();
  }
}

/// One early round seeks the loop where launches are cheap. A suspect seeks it at any price, as a
/// loop that has only moved takes long to clear unless it is lined up.
Seconds CaseProgress::worth_of_hot_loop() const {
  constexpr Seconds cheap_launch{0.1};
  if (!series_.schedule.code_moves || sides_.size() < 2 || searches_left_ == 0 ||
      job_.kind != JobKind::round)
    return {};
  if (job_.rounds >= rounds_to_suspect && need_.value().excess_over_threshold > 0)
    return Seconds::max();
  return job_.rounds == round_of_search_ ? cheap_launch : Seconds::zero();
}

/// Gives true if the sides are placed differently from now on, so that the case has started again.
bool CaseProgress::lines_up_loops() {
  if (job_.worth_of_hot_loop == Seconds::zero()) return false;
  for (const auto& [side, result] : job_.results) {
    const LoopShift shift = shift_between(job_.results.begin()->second.hot_loop, result.hot_loop);
    if (shift.code != 0) loop_shifts_[side] = shift.code;
    if (shift.data != 0) job_.data_shifts[side] = shift.data;
  }
  const bool has_moved = !loop_shifts_.empty() || !job_.data_shifts.empty();
  const auto has_loop = [](const auto& each) { return !each.second.hot_loop.code.empty(); };
  searches_left_ =
      has_moved || std::ranges::all_of(job_.results, has_loop) ? 0 : searches_left_ - 1;
  // If one side has a loop, the other's samples have most likely been lost to a busy CPU.
  if (std::ranges::any_of(job_.results, has_loop)) round_of_search_ = job_.rounds + 1;
  if (has_moved) start_again();
  return has_moved;
}

bool CaseProgress::awaits_whole_run() const {
  return job_.length == RunLength::shortened && long_runs_of(series_) == 0;
}

/// A few iterations stand for all only if they cost the same. This gives true if they do not, so
/// that the case has started again.
bool CaseProgress::gives_up_shortening() {
  constexpr double most_ratio = 1.1;
  const auto is_unlike = [](const auto& each) {
    const stats::LongRunTurns& turns = each.second.turns;
    if (turns.whole.empty()) return false;
    const LongRun run = stats::long_run_of(turns, turns);
    return run.total > most_ratio * run.typical || run.typical > most_ratio * run.total;
  };
  if (!awaits_whole_run() || std::ranges::none_of(job_.results, is_unlike)) return false;
  job_.length = RunLength::whole;
  start_again();
  return true;
}

void CaseProgress::record_time(double launch_share) {
  const double seconds = job_.seconds + launch_share;
  (job_.kind == JobKind::long_run ? series_.schedule.long_run_seconds
                                  : series_.schedule.round_seconds) = seconds;
  if (job_.kind == JobKind::long_run) return;
  if (rounds_of(series_) == 0 || job_.seconds < series_.schedule.quickest_round) {
    series_.schedule.quickest_round = job_.seconds;
  }
  if (long_runs_of(series_) > 0) return;
  series_.schedule.needs_long_run = job_.long_run_seconds > 0;

  series_.schedule.long_run_seconds =
      seconds + job_.long_run_seconds * static_cast<double>(job_.results.size());
}

void CaseProgress::record_figures() {
  const stats::LongRunTurns* reference = nullptr;
  for (const auto& [side, result] : job_.results) {
    SideSeries& own = series_.sides[side];
    own.status = result.status;
    own.reason = result.reason;
    own.workload = result.workload;
    if (result.status != Status::measured) continue;
    if (reference == nullptr) reference = &result.turns;
    if (job_.kind == JobKind::long_run) {
      own.long_runs.push_back(stats::long_run_of(*reference, result.turns));
      continue;
    }
    Cost cost = stats::round_cost(reference->first, result.turns.first);
    if (own.counters.empty()) own.counters = result.counters;
    stats::count_work(own.work, result.turns.first);
    stats::count_work(own.work, result.other_runs);
    if (const Sample first = total_of(result.first_run); first.iterations > 0)
      cost.first_run = first.seconds / static_cast<double>(first.iterations);
    cost.is_in_order = job_.cases_before == series_.schedule.earlier_cases;
    cost.set_up = result.set_up;
    cost.background = result.background;
    (job_.kind == JobKind::round ? own.rounds : own.as_built).push_back(cost);
    if (own.by_rank.size() < rounds_kept_by_rank) own.by_rank.push_back(result.by_rank);
  }
}

void CaseProgress::record_layout(std::size_t layout) {
  profile_.add(layout, job_.results);
  if (job_.kind == JobKind::long_run) {
    if ((profile_.steady_layouts() & ~had_long_run_in_).none()) had_long_run_in_.reset();
    had_long_run_in_.set(layout);
    return;
  }
  placements_.push_back(layout % placements_a_cycle);
  if (placements_.size() == placements_a_cycle) end_cycle();
}

/// Puts its rounds in the order of their placements.
void CaseProgress::end_cycle() {
  const std::size_t rounds = rounds_of(series_);
  for (SideSeries& side : series_.sides) {
    if (side.rounds.size() < rounds) continue;
    const std::vector<Cost> cycle(side.rounds.end() - placements_a_cycle, side.rounds.end());

    for (std::size_t i = 0; i < cycle.size(); ++i) {
      side.rounds[side.rounds.size() - cycle.size() + placements_[i]] = cycle[i];
    }
  }
  placements_.clear();
}

CaseSeries CaseProgress::final_series() const {
  CaseSeries series = series_;
  const auto cycle = static_cast<std::size_t>(series.schedule.placements);
  for (SideSeries& side : series.sides) {
    if (side.rounds.size() > cycle) side.rounds.resize(side.rounds.size() / cycle * cycle);
  }
  return series;
}

/// Asks it of the one side, or of each with the first. The case gets the earliest job that any pair
/// needs.
void CaseProgress::ask_stop_rule() {
  const std::vector<SideSeries>& all = series_.sides;
  // The verdict leaves out a later cycle that is cut short, so no decision may rest on one.
  const auto has_skipped = [&](std::size_t side) { return all[side].status == Status::skipped; };
  if (!placements_.empty() && rounds_of(series_) > placements_a_cycle &&
      std::ranges::none_of(sides_, has_skipped))
    return;

  CaseSeries pair = series_;
  need_.reset();
  for (std::size_t side = all.size() > 1 ? 1 : 0; side < all.size(); ++side) {
    if (!sides_.contains(side)) continue;
    if (all.size() > 2) pair.sides = {all.front(), all[side]};
    const bool skipped = has_skipped(0) || has_skipped(side);
    const std::optional<NextJob> need = skipped ? std::nullopt : stop_.need(pair);
    if (!need) {
      sides_.erase(side);
    } else if (need_) {
      need_ = {std::min(need_->kind, need->kind),
               std::max(need_->excess_over_threshold, need->excess_over_threshold),
               need_->is_unverified || need->is_unverified,
               std::min(need_->scatter, need->scatter)};
    } else {
      need_ = need;
    }
  }
  if (need_ && awaits_whole_run()) need_->kind = JobKind::long_run;
}

void CaseProgress::fail(std::size_t side, const std::string& reason) {
  series_.sides[side].status = Status::failed;
  series_.sides[side].reason = reason;
  sides_.erase(side);
  if (side == 0 || sides_.upper_bound(0) == sides_.end()) {
    need_.reset();
  } else if (rounds_of(series_) == 0) {  // So it was not for want of room.
    alternates_ = told_to_alternate_;
    crowding_.reset();
  }
}

}  // namespace lockstep

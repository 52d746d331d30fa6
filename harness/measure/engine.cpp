#include "measure/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <set>

#include "base/process/progress.hpp"
#include "base/text.hpp"
#include "stats/spread.hpp"
#include "measure/case_progress.hpp"
#include "side/programs/command_runner.hpp"
#include "side/workers/worker_driver.hpp"
#include "side/programs/runner.hpp"

namespace lockstep {
namespace {

bool are_commands(const std::vector<ProbedSide>& sides) {
  return sides.front().side.is_command();
}

class Engine {
 public:
  Engine(const std::vector<ProbedSide>& sides, const std::vector<std::string>& names,
         const Experiment& experiment, const StopRule& stop, std::uint64_t seed)
      : sides_(sides),
        keeps_order_(!experiment.method.run_order.empty()),
        runner_(runner_for(sides, names.size(), experiment, seed)),
        scheduler_(stop.budget, runner_->random()()),
        usual_round_(round_length(names.size()).count() * static_cast<double>(sides.size())) {
    CaseSeries blank{"", std::vector<SideSeries>(sides.size())};
    if (!experiment.method.as_built && std::ranges::all_of(sides, &ProbedSide::accounts)) {
      blank.schedule.placements = placements_a_cycle;
      blank.schedule.code_moves =
          std::ranges::none_of(sides, [](const ProbedSide& side) { return side.layouts.empty(); });
    }
    for (const std::string& name : names) {
      std::set<std::size_t> owners;
      for (std::size_t side = 0; side < sides.size(); ++side) {
        if (sides[side].has_case(name)) owners.insert(side);
      }
      blank.name = name;
      blank.schedule.earlier_cases = cases_.size();
      cases_.emplace_back(blank, owners, experiment.method.alternate && !are_commands(sides), stop);
    }
  }

  Measurement run() {
    Measurement measurement;

    while (launch_next()) {
    }
    measurement.seconds = Seconds(Clock::now() - start_).count();
    summarize(measurement);
    return measurement;
  }

 private:
  /// A hang is no reason to leave the other cases undecided.
  double elapsed() const {
    return Seconds(Clock::now() - start_).count() - runner_->lost_seconds();
  }

  std::vector<CaseProgress*> open_cases() {
    std::vector<CaseProgress*> open;
    for (CaseProgress& progress : cases_) {
      if (progress.is_open()) open.push_back(&progress);
    }
    return open;
  }

  /// False if nothing is due.
  bool launch_next() {
    const std::vector<CaseProgress*> open = open_cases();
    std::vector<Claim> claims;
    claims.reserve(open.size());
    for (const CaseProgress* progress : open) claims.push_back(progress->claim(usual_round_));
    const LaunchPlan plan = scheduler_.next_launch(claims, elapsed(), runner_->launch_seconds());
    if (plan.claims.empty()) return false;
    std::vector<CaseProgress*> due;
    due.reserve(plan.claims.size());
    // They go in the program's own order. Where earlier cases must run anyway, all that can join
    // do.
    for (std::size_t i = 0; i < open.size(); ++i) {
      const bool can_join = claims[i].kinds[plan.kind] &&
                            claims[i].group == claims[plan.claims.front()].group &&
                            scheduler_.admits(claims[i], elapsed());
      if (std::ranges::count(plan.claims, i) > 0 || (keeps_order_ && can_join))
        due.push_back(open[i]);
    }
    launch(are_commands(sides_) ? open : due, plan.kind);  // A command runs all its cases.
    return true;
  }

  /// The first case's cycle chooses among the layouts that have the launch's placement.
  Placement placement_for(const CaseProgress& first, std::size_t kind) {
    const std::optional<std::size_t> placement = CaseProgress::placement_of(kind);
    if (!placement) return {};
    const std::size_t layout =
        rounds_of(first.series()) / placements_a_cycle * placements_a_cycle + *placement;
    return {first.series().schedule.code_moves ? std::optional(layout) : std::nullopt,
            data_offset_for(*placement, runner_->random()), first.shift()};
  }

  void launch(const std::vector<CaseProgress*>& due, std::size_t kind) {
    const std::size_t open = open_cases().size();
    std::map<const Assignment*, const CaseProgress*> progress_of;
    std::vector<Assignment*> assignments;
    std::set<std::size_t> needed;
    for (CaseProgress* progress : due) {
      assignments.push_back(&progress->begin_job(open > 1 && !keeps_order_));
      progress_of[assignments.back()] = progress;
      for (const auto& attempt : assignments.back()->attempts) needed.insert(attempt.first);
    }
    const auto proceed = [&](const Assignment& next) {
      if (&next != assignments.front() && !are_commands(sides_) &&
          !scheduler_.admits(progress_of.at(&next)->claim(usual_round_), elapsed())) {
        return false;
      }
      show_status(fmt::format(
          "{:.0f} s, {}, {} of {} open: {}", Seconds(Clock::now() - start_).count(),
          next.job == Job::stretch ? "a stretch" : fmt::format("round {}", next.rounds + 1), open,
          counted(cases_.size(), "case"), next.name));
      return true;
    };
    const std::vector<std::size_t> sides(needed.begin(), needed.end());
    if (due.front()->alternates()) {
      run_alternating(sides, placement_for(*due.front(), kind), assignments, proceed);
    } else {
      runner_->run(sides, placement_for(*due.front(), kind), assignments, proceed);
    }
    end_jobs(due, kind);
  }

  /// The side that goes first decides which cases the launches hold.
  void run_alternating(std::vector<std::size_t> sides, const Placement& placement,
                       std::vector<Assignment*> assignments,
                       const std::function<bool(const Assignment&)>& proceed) {
    alternating_order_.arrange(sides, runner_->random());
    for (const std::size_t side : sides) {
      runner_->run({side}, placement, assignments,
                   [&](const Assignment& next) { return side != sides.front() || proceed(next); });
      std::erase_if(assignments, [&](const Assignment* assignment) {
        const auto attempt = assignment->attempts.find(side);
        return attempt != assignment->attempts.end() && (attempt->second.status == Status::absent ||
                                                         attempt->second.status == Status::failed);
      });
    }
  }

  /// A failure that every case would meet is booked to all of them, so that it is met only once.
  void end_jobs(const std::vector<CaseProgress*>& due, std::size_t kind) {
    const double share = runner_->launch_seconds() / static_cast<double>(due.size());
    std::map<std::size_t, Attempt> doomed;
    std::set<const CaseProgress*> booked;
    for (CaseProgress* progress : due) {
      for (const auto& [side, attempt] : progress->assignment().attempts) {
        if (!attempt.dooms_side) continue;
        doomed[side] = attempt;
        booked.insert(progress);
      }
      progress->end_job(kind, share);
    }
    for (const auto& [side, attempt] : doomed) {
      for (CaseProgress* progress : open_cases()) {
        if (booked.contains(progress) || !progress->begin_job(false).attempts.contains(side))
          continue;
        progress->assignment().attempts[side] = attempt;
        progress->end_job(kind, 0);
      }
    }
  }

  void summarize(Measurement& measurement) {
    std::size_t alternated = 0;
    std::string cause = "as asked";
    for (const CaseProgress& progress : cases_) {
      if (progress.alternates() && sides_.size() > 1 && rounds_of(progress.series()) > 0) {
        ++alternated;
        if (const std::string reason = progress.crowding(); !reason.empty()) {
          cause = "because beside the other side " + reason.substr(0, reason.find('\n'));
        }
      }
      for (SideSeries& side : measurement.cases.emplace_back(progress.final_series()).sides) {
        side.spread = stats::spread_of(side);
      }
    }
    measurement.overhead = runner_->overhead();
    measurement.alternated =
        alternated > 0 || (are_commands(sides_) && !sides_.front().side.options.time_slice);
    if (alternated > 0) {
      measurement.notes.emplace_back(
          fmt::format("For {}, whole launches alternated, which is noisier than lock step, {}.",
                      counted(alternated, "case"), cause));
    }
    add_notes(measurement.notes, runner_->notes());
  }

  const std::vector<ProbedSide>& sides_;
  bool keeps_order_;
  std::unique_ptr<Runner> runner_;
  Scheduler scheduler_;
  double usual_round_;
  FairOrder alternating_order_;
  std::deque<CaseProgress> cases_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

std::unique_ptr<Runner> runner_for(const std::vector<ProbedSide>& sides, std::size_t cases,
                                   const Experiment& experiment, std::uint64_t seed) {
  for (const ProbedSide& each : sides) {
    if (each.side.is_command() != are_commands(sides)) {
      throw Error(ExitCode::usage, "a command cannot be compared with a worker");
    }
  }
  if (are_commands(sides)) return std::make_unique<CommandRunner>(sides, seed);
  if (any_is_unlinked(sides)) return std::make_unique<UnlinkedRunner>(sides, experiment, seed);
  return std::make_unique<RoundRunner>(sides, cases, experiment, seed);
}

Measurement run_engine(const std::vector<ProbedSide>& sides, const std::vector<std::string>& names,
                       const Experiment& experiment, const StopRule& stop, std::uint64_t seed) {
  return Engine(sides, names, experiment, stop, seed).run();
}

std::size_t rounds_of(const CaseSeries& series) {
  std::size_t rounds = 0;
  for (const SideSeries& side : series.sides) rounds = std::max(rounds, side.rounds.size());
  return rounds;
}

}  // namespace lockstep

#include "measure/engine.hpp"

#include <algorithm>
#include <deque>
#include <format>
#include <memory>
#include <set>
#include <utility>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "measure/case_progress.hpp"
#include "stats/ranks.hpp"
#include "stats/sequential.hpp"

namespace lockstep {
namespace {

class Engine {
 public:
  Engine(const Workplan& plan, const StopRule& stop, Driver& driver, const Stopwatch& stopwatch,
         std::uint64_t seed)
      : plan_(plan),
        driver_(driver),
        stopwatch_(stopwatch),
        random_(seed),
        scheduler_(stop.budget, random_()),
        revise_budget_(stop.revise_budget),
        usual_round_(round_length(plan.cases.size()).count() * static_cast<double>(plan.sides)) {
    CaseSeries blank{"", std::vector<SideSeries>(plan.sides)};
    blank.schedule.placements = driver.abilities().moves_data ? placements_a_cycle : 1;
    blank.schedule.code_moves = driver.abilities().moves_code;
    blank.schedule.layouts = driver.abilities().layouts;
    for (const auto& [name, sides] : plan.cases) {
      blank.name = name;
      blank.schedule.earlier_cases = cases_.size();
      cases_.emplace_back(blank, sides, plan.cases.size(), plan.alternate && !runs_cases_together(),
                          stop);
    }
  }

  Measurement run() {
    Measurement measurement;

    while (launch_next()) revise_budget_once();
    measurement.seconds = stopwatch_();
    summarize(measurement);
    return measurement;
  }

 private:
  bool runs_cases_together() const { return driver_.abilities().runs_cases_together; }

  /// A hang is no reason to leave the other cases undecided.
  double elapsed() const { return stopwatch_() - driver_.lost_seconds(); }

  std::vector<CaseProgress*> open_cases() {
    std::vector<CaseProgress*> open;
    for (CaseProgress& progress : cases_) {
      if (progress.is_open()) open.push_back(&progress);
    }
    return open;
  }

  void revise_budget_once() {
    if (!revise_budget_) return;
    double need = 0;
    for (const CaseProgress* progress : open_cases()) {
      if (rounds_of(progress->series()) == 0) return;
      need += seconds_for_a_verdict(progress->series().schedule);
    }
    scheduler_.set_budget(std::exchange(revise_budget_, nullptr)(need));
  }

  /// It gives false if nothing is due.
  bool launch_next() {
    const std::vector<CaseProgress*> open = open_cases();
    std::vector<CaseRequest> requests;
    requests.reserve(open.size());
    for (const CaseProgress* progress : open) requests.push_back(progress->request(usual_round_));
    // A launch may end without a round, and even the shortest run must measure something.
    if (std::ranges::none_of(cases_, rounds_of, &CaseProgress::series)) {
      for (CaseRequest& request : requests) request.cannot_wait = true;
    }
    const LaunchPlan plan = scheduler_.next_launch(requests, elapsed(), driver_.launch_seconds());
    if (plan.requests.empty()) return false;
    std::vector<CaseProgress*> due;
    due.reserve(plan.requests.size());
    // They go in the program's own order. Where earlier cases must run anyway, all that can join
    // do.
    for (std::size_t i = 0; i < open.size(); ++i) {
      const bool can_join = requests[i].kinds[plan.kind] &&
                            requests[i].group == requests[plan.requests.front()].group &&
                            scheduler_.admits(requests[i], elapsed());
      if (std::ranges::contains(plan.requests, i) || (plan_.keeps_order && can_join))
        due.push_back(open[i]);
    }
    launch(runs_cases_together() ? open : due, plan.kind);
    return true;
  }

  Placement placement_for(const CaseProgress& first, std::size_t kind) {
    if (kind == CaseProgress::as_built_kind) return {};
    return {first.series().schedule.code_moves ? std::optional(kind) : std::nullopt,
            draw_data_offset(kind % placements_a_cycle, random_), first.loop_shifts()};
  }

  void launch(const std::vector<CaseProgress*>& due, std::size_t kind) {
    const std::size_t open = open_cases().size();
    std::map<const CaseJob*, const CaseProgress*> progress_of;
    std::vector<CaseJob*> jobs;
    std::set<std::size_t> needed;
    for (CaseProgress* progress : due) {
      jobs.push_back(&progress->begin_job(open > 1 && !plan_.keeps_order));
      progress_of[jobs.back()] = progress;
      for (const auto& result : jobs.back()->results) needed.insert(result.first);
    }
    const auto proceed = [&](const CaseJob& next) {
      if (&next != jobs.front() && !runs_cases_together() &&
          !scheduler_.admits(progress_of.at(&next)->request(usual_round_), elapsed())) {
        return false;
      }
      show_status(std::format(
          "{:.0f} s, {}, {} of {} open: {}", stopwatch_(),
          next.kind == JobKind::long_run ? "a long run" : std::format("round {}", next.rounds + 1),
          open, counted(cases_.size(), "case"), next.name));
      return true;
    };
    const std::vector<std::size_t> sides(needed.begin(), needed.end());
    if (due.front()->alternates()) {
      run_alternating(sides, placement_for(*due.front(), kind), jobs, proceed);
    } else {
      driver_.run(sides, placement_for(*due.front(), kind), jobs, proceed);
    }
    end_jobs(due, kind);
  }

  /// The side that goes first decides which cases the launches hold.
  void run_alternating(std::vector<std::size_t> sides, const Placement& placement,
                       std::vector<CaseJob*> jobs, const Driver::Proceed& proceed) {
    alternating_order_.arrange(sides, random_);
    for (const std::size_t side : sides) {
      driver_.run({side}, placement, jobs,
                  [&](const CaseJob& next) { return side != sides.front() || proceed(next); });
      std::erase_if(jobs, [&](const CaseJob* job) {
        const auto result = job->results.find(side);
        return result != job->results.end() &&
               (result->second.status == Status::absent || result->second.status == Status::failed);
      });
    }
  }

  /// A failure that every case would meet is booked to all of them, so that it is met only once.
  void end_jobs(const std::vector<CaseProgress*>& due, std::size_t kind) {
    const double share = driver_.launch_seconds() / static_cast<double>(due.size());
    std::map<std::size_t, SideResult> fatal;
    std::set<const CaseProgress*> booked;
    for (CaseProgress* progress : due) {
      progress->end_job(kind, share);
      for (const auto& [side, result] : progress->job().results) {
        if (!result.is_fatal || progress->doubts_layout()) continue;
        fatal[side] = result;
        booked.insert(progress);
      }
    }
    for (const auto& [side, result] : fatal) {
      for (CaseProgress* progress : open_cases()) {
        if (booked.contains(progress) || progress->doubts_layout() ||
            !progress->begin_job(false).results.contains(side))
          continue;
        progress->job().results[side] = result;
        progress->end_job(CaseProgress::as_built_kind, 0);
      }
    }
  }

  void summarize(Measurement& measurement) {
    std::size_t alternated = 0;
    std::string cause = "as asked";
    std::vector<const CaseProgress*> fixed;
    for (const CaseProgress& progress : cases_) {
      if (progress.alternates() && plan_.sides > 1 && rounds_of(progress.series()) > 0) {
        ++alternated;
        if (const std::string reason = progress.crowding(); !reason.empty()) {
          cause = "because beside the other side " + reason.substr(0, reason.find('\n'));
        }
      }
      if (!progress.fault_of_layouts().empty()) fixed.push_back(&progress);
      for (SideSeries& side : measurement.cases.emplace_back(progress.final_series()).sides) {
        side.spread = stats::spread_of(side);
      }
    }
    measurement.overhead = driver_.overhead();
    measurement.alternated =
        alternated > 0 || (runs_cases_together() && !driver_.abilities().interleaves);
    if (alternated > 0) {
      measurement.notes.emplace_back(
          std::format("For {}, whole launches alternated, which is noisier than lock step, {}.",
                      counted(alternated, "case"), cause));
    }
    if (!fixed.empty()) {
      measurement.notes.emplace_back(
          std::format("The code of {} was not moved, so code that has only moved may read as "
                      "slower or faster. When {} was linked again: {}.",
                      counted(fixed.size(), "case"), fixed.front()->series().name,
                      fixed.front()->fault_of_layouts()));
    }
    add_notes(measurement.notes, driver_.notes());
  }

  const Workplan& plan_;
  Driver& driver_;
  const Stopwatch& stopwatch_;
  std::mt19937_64 random_;
  Scheduler scheduler_;
  std::function<Budget(double)> revise_budget_;
  double usual_round_;
  FairOrder alternating_order_;
  std::deque<CaseProgress> cases_;
};

}  // namespace

Measurement run_engine(const Workplan& plan, const StopRule& stop, Driver& driver,
                       const Stopwatch& stopwatch, std::uint64_t seed) {
  return Engine(plan, stop, driver, stopwatch, seed).run();
}

double seconds_for_a_verdict(const Schedule& schedule) {
  return stats::looks(schedule.placements).front() * schedule.quickest_round +
         (schedule.needs_long_run ? schedule.long_run_seconds : 0);
}

std::size_t rounds_of(const CaseSeries& series) {
  std::size_t rounds = 0;
  for (const SideSeries& side : series.sides) rounds = std::max(rounds, side.rounds.size());
  return rounds;
}

}  // namespace lockstep

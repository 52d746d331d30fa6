#include "measure/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <tuple>

#include "measure/command_runner.hpp"
#include "measure/round.hpp"
#include "measure/spelling.hpp"
#include "stats/round_cost.hpp"
#include "stats/spread.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// In a long suite, a round ends after this, so that suspects get their next one soon.
constexpr Seconds longest_round{8};

/// For a case this suspicious, the others wait: a round lasts only as long as its launch is worth.
constexpr double glaring = 0.1;
constexpr double launches_a_hurried_round = 10;
constexpr Seconds shortest_round{1};

/// In a long suite, the worst suspects get rounds to themselves, for up to a quarter of the time.
constexpr double share_for_suspects = 0.25;
constexpr std::size_t open_cases_a_suspect = 8;
constexpr std::size_t rounds_to_be_a_suspect = 3;

/// Each rank's figures are kept for this many rounds only, as there may be thousands of ranks.
constexpr std::size_t rounds_kept_by_rank = 5;

struct CaseState {
  CaseSeries series;
  Assignment assignment;
  std::optional<double> suspicion = 0;  ///< Nothing once the case is done.
  bool alternate = false;
  std::set<std::size_t> retired{};  ///< Sides that have left the case while others go on.

  /// A failure that may only mean that the sides do not fit side by side. If it happens twice, the
  /// sides try their luck alone. If it does not, it was a crash.
  std::optional<std::pair<std::size_t, std::string>> crowding{};
};

bool are_commands(const std::vector<ProbedSide>& sides) {
  return !sides.front().side.command.empty();
}

std::unique_ptr<Runner> runner_for(const std::vector<ProbedSide>& sides, const Settings& settings) {
  for (const ProbedSide& each : sides) {
    if (each.side.command.empty() == are_commands(sides)) {
      throw Error(ExitCode::usage, "a command cannot be compared with a worker");
    }
  }
  if (are_commands(sides)) return std::make_unique<CommandRunner>(sides, settings);
  return std::make_unique<RoundRunner>(sides, settings);
}

class Engine {
 public:
  Engine(const std::vector<ProbedSide>& sides, const std::vector<std::string>& names,
         const Settings& settings, const Suspicion& suspicion)
      : sides_(sides),
        settings_(settings),
        suspicion_(suspicion),
        runner_(runner_for(sides, settings)) {
    for (const std::string& name : names) {
      cases_.push_back({{name, std::vector<SideSeries>(sides.size())}, {name, 0, {}}});
      cases_.back().alternate = settings.alternate && !are_commands(sides);
    }
  }

  Measurement run() {
    Measurement measurement;
    measurement.notes = vet_settings(sides_, settings_);
    Seconds on_suspects{0};
    bool suspects_may_go = false;
    for (int round = 1;; ++round) {
      const std::vector<CaseState*> due = due_cases();
      if (due.empty()) break;
      const Clock::time_point begin = Clock::now();
      // Two rounds at a time, as the second reverses the first one's order of launches.
      if (round % 2 == 1) suspects_may_go = on_suspects < share_for_suspects * (begin - start_);
      if (const auto suspects = worst_suspects(due); suspects_may_go && !suspects.empty()) {
        run_round(round, suspects, due.size());
        on_suspects += Clock::now() - begin;
        continue;
      }
      suspects_may_go = false;
      run_round(round, due, due.size());
      if (Clock::now() < deadline_ || measurement.seconds_per_round == 0) {
        measurement.seconds_per_round = Seconds(Clock::now() - begin).count();
      }
    }
    measurement.seconds = Seconds(Clock::now() - start_).count();
    summarize(measurement);
    return measurement;
  }

 private:
  bool is_due(const CaseState& state) const {
    return state.suspicion && (rounds_of(state.series) == 0 || Clock::now() < deadline_);
  }

  /// Cases that have had no round come first, then the worst suspects, then those with the fewest.
  std::vector<CaseState*> due_cases() {
    std::vector<CaseState*> due;
    for (CaseState& state : cases_) {
      if (is_due(state)) due.push_back(&state);
    }
    std::ranges::shuffle(due, runner_->random());
    std::ranges::stable_sort(due, {}, [](const CaseState* state) {
      const std::size_t rounds = rounds_of(state->series);
      return std::tuple(rounds > 0, -state->suspicion.value_or(0), rounds);
    });
    return due;
  }

  /// None until every case has had a round.
  std::vector<CaseState*> worst_suspects(std::vector<CaseState*> due) const {
    if (cases_.size() < cases_of_a_long_suite || rounds_of(due.front()->series) == 0) return {};
    const std::size_t most = 1 + (due.size() - 1) / open_cases_a_suspect;
    std::erase_if(due, [](const CaseState* state) {
      return state->suspicion == 0 || rounds_of(state->series) < rounds_to_be_a_suspect;
    });
    due.resize(std::min(due.size(), most));
    return due;
  }

  void run_round(int round, const std::vector<CaseState*>& due, std::size_t open) {
    std::map<const Assignment*, const CaseState*> states;
    std::vector<Assignment*> together;
    std::vector<Assignment*> alone;
    std::set<std::size_t> needed;
    for (CaseState* state : due) {
      Assignment& assignment = state->assignment;
      assignment.attempts.clear();
      for (std::size_t side = 0; side < sides_.size(); ++side) {
        if (!sides_[side].has_case(assignment.name) || state->retired.contains(side)) continue;
        assignment.attempts[side] = {};
        needed.insert(side);
      }
      states[&assignment] = state;
      (state->alternate ? alone : together).push_back(&assignment);
    }

    const Clock::time_point begin = Clock::now();
    const bool hurried =
        std::ranges::any_of(due, [](const CaseState* state) { return state->suspicion > glaring; });
    std::optional<Clock::time_point> round_end;
    const auto proceed = [&](const Assignment& assignment) {
      if (!round_end) {
        const Seconds worth = launches_a_hurried_round * Seconds(Clock::now() - begin);
        round_end =
            from_now(hurried ? std::clamp(worth, shortest_round, longest_round) : longest_round);
      }
      if (!is_due(*states.at(&assignment)) || Clock::now() > *round_end) return false;
      settings_.progress(fmt::format("{:.0f} s, round {}, {} of {} open: {}",
                                     Seconds(Clock::now() - start_).count(), round, open,
                                     counted(cases_.size(), "case"), assignment.name),
                         false);
      return true;
    };
    const std::vector<std::size_t> sides(needed.begin(), needed.end());
    runner_->run(sides, together, proceed);
    round_end.reset();
    run_alternating(sides, alone, proceed);
    for (CaseState* state : due) book(*state);
  }

  /// The side that goes first decides which cases the round holds.
  void run_alternating(std::vector<std::size_t> sides, std::vector<Assignment*> assignments,
                       const std::function<bool(const Assignment&)>& proceed) {
    alternating_order_.arrange(sides, runner_->random());
    for (const std::size_t side : sides) {
      runner_->run({side}, assignments,
                   [&](const Assignment& next) { return side != sides.front() || proceed(next); });
      std::erase_if(assignments, [&](const Assignment* assignment) {
        const auto attempt = assignment->attempts.find(side);
        return attempt != assignment->attempts.end() && (attempt->second.status == Status::absent ||
                                                         attempt->second.status == Status::failed);
      });
    }
  }

  void book(CaseState& state) const {
    const auto& attempts = state.assignment.attempts;
    const auto with_status = [&](Status status) {
      return std::ranges::find(attempts, status,
                               [](const auto& each) { return each.second.status; });
    };
    for (const auto& [side, attempt] : attempts) {
      state.series.sides[side].throttled_turns += attempt.throttled_turns;
    }
    if (attempts.empty()) {  // No side has it.
      state.suspicion.reset();
    } else if (const auto failed = with_status(Status::failed); failed != attempts.end()) {
      if (failed->second.throttled_out && rounds_of(state.series) > 0) return;  // It may pass.
      if (!failed->second.maybe_crowded || rounds_of(state.series) > 0) {
        fail(state, failed->first, failed->second.reason);
        return;
      }
      state.alternate = state.crowding.has_value();
      state.crowding = {failed->first, failed->second.reason};
    } else if (with_status(Status::absent) != attempts.end()) {
      return;  // The round ended before its turn.
    } else if (state.crowding && !state.alternate) {
      fail(state, state.crowding->first, state.crowding->second);
    } else {
      add_round(state);
    }
  }

  void add_round(CaseState& state) const {
    const Turns* reference = nullptr;
    for (const auto& [side, attempt] : state.assignment.attempts) {
      SideSeries& series = state.series.sides[side];
      series.status = attempt.status;
      series.reason = attempt.reason;
      series.workload = attempt.workload;
      if (attempt.status != Status::measured) continue;
      if (reference == nullptr) reference = &attempt.turns;
      series.rounds.push_back(stats::round_cost(*reference, attempt.turns));
      if (series.by_rank.size() < rounds_kept_by_rank) series.by_rank.push_back(attempt.by_rank);
    }
    weigh(state);
  }

  /// Asks of the one side, or of each with the first, whether it has had enough.
  void weigh(CaseState& state) const {
    const std::vector<SideSeries>& all = state.series.sides;
    state.suspicion.reset();
    for (std::size_t side = all.size() > 1 ? 1 : 0; side < all.size(); ++side) {
      if (state.retired.contains(side)) continue;
      CaseSeries pair{state.series.name, {all[side]}};
      if (side > 0) pair.sides.insert(pair.sides.begin(), all.front());
      const bool skipped =
          all.front().status == Status::skipped || all[side].status == Status::skipped;
      const std::optional<double> suspicion = skipped ? std::nullopt : suspicion_(pair);
      if (!suspicion) state.retired.insert(side);
      state.suspicion = std::max(state.suspicion, suspicion);
    }
  }

  void fail(CaseState& state, std::size_t side, const std::string& reason) const {
    state.series.sides[side].status = Status::failed;
    state.series.sides[side].reason = reason;
    state.retired.insert(side);
    const bool others_left = std::ranges::any_of(state.assignment.attempts, [&](const auto& other) {
      return other.first > 0 && other.first != side;
    });
    if (side == 0 || !others_left) {
      state.suspicion.reset();
    } else if (rounds_of(state.series) == 0) {  // So it was not for want of room.
      state.alternate = settings_.alternate && !are_commands(sides_);
      state.crowding.reset();
    }
  }

  void summarize(Measurement& measurement) {
    std::size_t alternated = 0;
    std::string cause = "as asked";
    for (CaseState& state : cases_) {
      if (state.alternate && sides_.size() > 1 && rounds_of(state.series) > 0) {
        ++alternated;
        if (state.crowding) {
          const std::string& reason = state.crowding->second;
          cause = "because beside the other side " + reason.substr(0, reason.find('\n'));
        }
      }
      for (SideSeries& side : state.series.sides) side.spread = stats::spread_of(side);
      measurement.cases.push_back(std::move(state.series));
    }
    measurement.overhead = runner_->overhead();
    measurement.alternated = alternated > 0 || (are_commands(sides_) && !settings_.time_slice);
    if (alternated > 0) {
      measurement.notes.push_back(
          fmt::format("For {}, whole launches alternated, which is noisier than lock step, {}.",
                      counted(alternated, "case"), cause));
    }
    for (const std::string& note : runner_->notes()) measurement.notes.push_back(note);
  }

  const std::vector<ProbedSide>& sides_;
  const Settings& settings_;
  const Suspicion& suspicion_;
  std::unique_ptr<Runner> runner_;
  FairOrder alternating_order_;
  std::vector<CaseState> cases_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point deadline_ = from_now(settings_.budget);
};

}  // namespace

Measurement measure(const std::vector<ProbedSide>& sides, const std::vector<std::string>& names,
                    const Settings& settings, const Suspicion& suspicion) {
  return Engine(sides, names, settings, suspicion).run();
}

std::size_t rounds_of(const CaseSeries& series) {
  std::size_t rounds = 0;
  for (const SideSeries& side : series.sides) rounds = std::max(rounds, side.rounds.size());
  return rounds;
}

}  // namespace lockstep

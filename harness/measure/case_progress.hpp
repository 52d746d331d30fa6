#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "measure/engine.hpp"
#include "measure/layout_profile.hpp"
#include "side/driver.hpp"

namespace lockstep {

/// This is one case in the course of a measurement: what it has had, and what it needs next.
class CaseProgress {
 public:
  /// `sides` are those that have the case, which is one of `cases`.
  CaseProgress(CaseSeries series, std::set<std::size_t> sides, std::size_t cases, bool alternate,
               const StopRule& stop);

  /// A kind of launch is the number of a layout, or this. Where only data moves, the first cycle's
  /// numbers serve for all.
  static constexpr std::size_t as_built_kind = layouts_a_set;

  bool is_open() const { return need_.has_value(); }
  bool alternates() const { return alternates_; }
  const Shifts& loop_shifts() const { return loop_shifts_; }

  /// This says why its sides could not run at the same time. It is empty if they could, or were
  /// told not to.
  std::string crowding() const { return crowding_ ? crowding_->second : ""; }

  /// `usual_round` stands in for a round's seconds until it has had one.
  CaseRequest request(double usual_round) const;

  /// Gives the job with an absent attempt for each side that takes part.
  CaseJob& begin_job(bool others_wait);
  CaseJob& job() { return job_; }

  /// Takes in the assignment's attempts. `launch_share` is its part of the launch's own seconds.
  void end_job(std::size_t launch_kind, double launch_share);

  /// Says whether it has failed in a layout, and it is still open whether the layout is to blame.
  bool doubts_layout() const { return doubt_.has_value(); }

  /// Says why its code is no longer moved. The text is empty if it still is, or never was.
  const std::string& fault_of_layouts() const { return fault_of_layouts_; }

  const CaseSeries& series() const { return series_; }

  /// Without the rounds of a later cycle that the budget cut short, which would lean one way.
  CaseSeries final_series() const;

 private:
  /// A case that fails or skips in a layout runs once as built. If that works, it runs in the
  /// layout again. Only if it fails there twice is the layout to blame.
  struct LayoutDoubt {
    std::size_t launch_kind;
    std::map<std::size_t, SideResult> results;
    std::size_t side;  ///< This side has failed or skipped.
    bool works_as_built = false;
  };

  bool tests_layout(std::size_t& launch_kind);
  void stop_moving_code();
  void start_again();
  Seconds worth_of_hot_loop() const;
  bool lines_up_loops();
  bool awaits_whole_run() const;
  bool gives_up_shortening();
  void record_time(double launch_share);
  void record_figures();
  void record_layout(std::size_t layout);
  void end_cycle();
  void ask_stop_rule();
  void fail(std::size_t side, const std::string& reason);

  CaseSeries series_;
  std::set<std::size_t> sides_;  ///< These are those that have not left the case.
  std::size_t round_of_search_;  ///< Its hot loop is next sought in this round, counted from 0.
  bool told_to_alternate_;
  bool alternates_;
  const StopRule& stop_;
  CaseJob job_;
  std::optional<NextJob> need_ = NextJob();
  double spent_ = 0;
  std::optional<LayoutDoubt> doubt_;
  bool trusts_layouts_ = false;
  std::string fault_of_layouts_;

  /// These are the placements of this cycle's rounds so far. They come in any order, so that cases
  /// can share launches.
  std::vector<std::size_t> placements_;
  LaunchKinds had_long_run_in_;  ///< Since it was last through all the steady layouts.
  LayoutProfile profile_;
  int searches_left_ = 6;  ///< Some cases have no hot loop to find.
  Shifts loop_shifts_;

  /// This is a failure that may only mean that the sides do not fit side by side. If it happens
  /// twice, the sides try their luck alone. If it does not, it was a crash.
  std::optional<std::pair<std::size_t, std::string>> crowding_;
};

}  // namespace lockstep

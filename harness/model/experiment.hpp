#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/process/interrupt.hpp"
#include "model/rules.hpp"
#include "model/run.hpp"

namespace lockstep {

/// Which cases a command is about.
struct Selection {
  std::string filter{};  ///< It is a regular expression, or one after a minus; empty selects all.
  bool large = false;
  /// These are cases that are selected whatever the filter and their size.
  std::set<std::string> also{};
  std::vector<Rule> exclusions{};
  std::string rules_file{};  ///< This says where those come from.
  std::set<std::string>
      required{};  ///< The old side's gate covers these, so nothing deselects them.

  /// Throws if the filter is no regular expression.
  std::function<bool(const std::string&)> matcher() const;

  /// Says whether a large case that matches is to be run.
  bool takes_large(const std::string& name) const {
    return large || also.contains(name) || required.contains(name);
  }
};

/// Gives it less the cases that are not selected. Throws if that is all of them.
Run selected(Run run, const Selection& selection);

/// This says how the sides' turns are taken.
struct Method {
  Seconds budget{60};
  bool budget_may_grow = true;  ///< The user named none.
  bool as_built = false;        ///< Move neither code nor data.
  bool alternate = false;       ///< The sides take whole launches in turn.
  bool time_all = true;         ///< Even a case whose footprint is the same on both sides is timed.
  /// Rounds may run only some of a case's own Iterations. That keeps its ratio, but can move its
  /// time.
  bool may_shorten_runs = false;
  bool keep_throttled = false;
  bool trust_settings = false;  ///< Measure even those that no library knows.
  bool survey_network = true;
  Seconds time_to_explain{15};  ///< All that is slower shares it. With 0, nothing is explained.
  /// Each case is explained whatever the verdict, with that time for each.
  bool explains_all = false;
  /// It is empty in order to guess.
  std::function<bool(const std::string&)> is_management_adapter{};

  /// If it is not empty, each case runs after those that come before it here, as it does alone.
  std::vector<std::string> run_order{};

  std::vector<std::string> cases_before(const std::string& name) const {
    return {run_order.begin(), std::ranges::find(run_order, name)};
  }
};

/// This holds what is measured, how, and what counts as slower.
struct Experiment {
  Selection selection;
  Method method;
  Rules rules;
};

}  // namespace lockstep

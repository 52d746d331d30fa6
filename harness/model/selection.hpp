#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "model/rules.hpp"
#include "model/run.hpp"

namespace lockstep {

/// Which cases a command is about.
struct Selection {
  std::string filter{};  ///< A regular expression, or one after a minus; empty selects all.
  bool large = false;
  std::set<std::string> also{};  ///< Cases that are selected whatever the filter and their size.
  std::vector<Rule> exclusions{};
  std::string rules_file{};  ///< Where those come from.
  std::set<std::string>
      required{};  ///< The old side's gate covers these, so nothing deselects them.

  /// Throws if the filter is no regular expression.
  std::function<bool(const std::string&)> matcher() const;

  /// Whether a large case that matches is to be run.
  bool takes_large(const std::string& name) const {
    return large || also.contains(name) || required.contains(name);
  }
};

/// Less the cases that are not selected. Throws if that is all of them.
Run selected(Run run, const Selection& selection);

}  // namespace lockstep

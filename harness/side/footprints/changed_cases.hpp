#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/footprint.hpp"
#include "side/side.hpp"

namespace lockstep {

/// This says which cases do the same work on two sides, and what differs for the others.
struct ChangedCases {
  std::set<std::string> unchanged;
  std::map<std::string, std::vector<std::string>> changed;  ///< This names what each case runs.
  /// Some cases depend on these, which therefore have to run, even if they are unchanged.
  std::set<std::string> needed;
  Changes changes;
};

/// Holds each case's footprint on the new side against the old side. Whatever is in doubt is left
/// out of `unchanged`.
ChangedCases find_changed_cases(const Side& before, const Side& after,
                                const std::vector<std::string>& names);

}  // namespace lockstep

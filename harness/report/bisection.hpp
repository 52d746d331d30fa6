#pragma once

#include <string>
#include <utility>

#include "model/bisection.hpp"
#include "report/document.hpp"

namespace lockstep::report {

/// Gives for each culprit, Markdown that is fit to paste into its project's issue tracker.
Section issue_section(const Bisection& bisection, const std::string& command);

/// Gives the time of a step before and after. Both are empty if its figure is no time.
std::pair<std::string, std::string> step_times(const CaseChange& change,
                                               const Bisection& bisection);

}  // namespace lockstep::report

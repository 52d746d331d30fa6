#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/headline.hpp"
#include "results/history.hpp"

namespace lockstep {

std::string render(const History& history, const Terminal& terminal);

/// Of the latest change that is as bad as the verdict.
Headline headline_of(const History& history);

}  // namespace lockstep

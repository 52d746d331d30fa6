#pragma once

#include <string>

#include "model/headline.hpp"
#include "model/history.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const History& history, const Terminal& terminal);

/// Of the latest change that is as bad as the verdict.
Headline headline_of(const History& history);

}  // namespace lockstep

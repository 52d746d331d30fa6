#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/result.hpp"

namespace lockstep {

std::string render(const Result& result, const Terminal& terminal);

}  // namespace lockstep

#pragma once

#include <string>

#include "model/result.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const Result& result, const Terminal& terminal);

}  // namespace lockstep

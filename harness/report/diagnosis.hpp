#pragma once

#include <string>

#include "model/diagnosis.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const Diagnosis& diagnosis, const Terminal& terminal);

}  // namespace lockstep

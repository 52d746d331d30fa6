#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/comparison.hpp"

namespace lockstep {

/// The tables, the fingerprints' differences, and last the verdict in a sentence.
std::string render(const Comparison& comparison, const Terminal& terminal);

}  // namespace lockstep

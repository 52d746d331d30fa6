#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/comparison.hpp"

namespace lockstep {

/// Each is empty if no adapter carried anything.
std::string render_traffic(const Traffic& traffic, const Terminal& terminal);
std::string render_adapters(const Comparison& comparison, Basis basis, const Terminal& terminal);

/// A sentence on the adapters that fail the gate; empty if none does.
std::string idle_adapters(const Comparison& comparison);

}  // namespace lockstep

#pragma once

#include <memory>

#include "workflows/bisect_ground.hpp"

namespace lockstep {

/// Builds stops and compares them in lock step, or by their GPU resources. It counts its builds and
/// leaves its notes in `bisection`.
std::unique_ptr<search::Examiner> make_live_examiner(const Ground& ground, const Settings& settings,
                                                     Bisection& bisection);

}  // namespace lockstep

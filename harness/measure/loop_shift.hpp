#pragma once

#include "model/placement.hpp"

namespace lockstep {

/// These are bytes: for code within a set of layouts, and for data within a page.
struct LoopShift {
  std::size_t code = 0;
  std::size_t data = 0;
};

/// Says how much further on the `other` side's loop and its data lie, at one and the same
/// placement. Both are 0 unless the two are much the same loop.
///
/// A wrong shift costs only time, as each side goes through all its placements whatever it is.
LoopShift shift_between(const HotLoop& first, const HotLoop& other);

}  // namespace lockstep

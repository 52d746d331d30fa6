#pragma once

#include "build/file_trace.hpp"
#include "model/selection.hpp"
#include "side/probe.hpp"

namespace lockstep {

/// What a side reads, loads and writes in one more launch, which is not timed. A worker sets up
/// each selected case in it, and takes one step. A linked one sets up no more after `deadline`.
UsedFiles files_used_by(const Side& probed, const Selection& selection,
                        Clock::time_point deadline = Clock::time_point::max());

}  // namespace lockstep

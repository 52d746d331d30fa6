#pragma once

#include <functional>

namespace lockstep::worker {

/// Calls `run` with the stack and the heap's next block at `offset` within a cache line and a page.
/// It is a multiple of the alignment that malloc promises, and stricter requests are met as ever.
/// With an offset of -1, nothing is shifted.
void with_data_shifted(int offset, const std::function<void()>& run);

}  // namespace lockstep::worker

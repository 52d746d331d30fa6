#pragma once

#include <cstddef>
#include <functional>

namespace lockstep::worker {

/// Calls `run` with the stack and the heap's next block at `offset` within a cache line and a page.
/// It is a multiple of the alignment that malloc promises, and stricter requests are met as ever.
void with_data_shifted(std::size_t offset, const std::function<void()>& run);

}  // namespace lockstep::worker

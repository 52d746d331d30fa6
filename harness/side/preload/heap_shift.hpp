#pragma once

namespace lockstep::heap_shift {

/// This holds the number of bytes by which the preloaded library shifts a program's heap.
inline constexpr const char* variable = "LOCKSTEP_HEAP_SHIFT";

}  // namespace lockstep::heap_shift

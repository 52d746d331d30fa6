#pragma once

namespace lockstep::worker {

/// Whether the program has Kokkos, which this library does not link.
bool has_kokkos();

/// Kokkos::fence, while the program's Kokkos is running.
void fence_kokkos();

}  // namespace lockstep::worker

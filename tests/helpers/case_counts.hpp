#pragma once

namespace lockstep::test {

/// Counts the cases that every back end has, by folder. A compiler can lose some without a word.
inline constexpr const char* count_cases =
    "$LOCKSTEP list $KERNELS --large | grep -vE '^driver|bounds:[0-9]|occupancy' | cut -d/ -f1 | "
    "sort | uniq -c | xargs";

/// With MPI.
inline constexpr const char* case_counts = "16 halo 506 mpi 50 primitives 3 tersoff\n";

}  // namespace lockstep::test

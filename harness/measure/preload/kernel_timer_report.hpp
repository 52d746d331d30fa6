#pragma once

/// Each process leaves a file in the folder that this variable names. It is empty while Kokkos
/// runs. Then it has lines such as "1200 kernel/LABEL", in nanoseconds, and the last line.
namespace lockstep::kokkos_tools {

inline constexpr const char* folder_variable = "LOCKSTEP_KERNEL_TIMES";
inline constexpr const char* last_line = "end";

}  // namespace lockstep::kokkos_tools

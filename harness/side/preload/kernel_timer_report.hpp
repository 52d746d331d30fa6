#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>

namespace lockstep::kokkos_tools {

/// Each process leaves a file in the folder that this variable names. It is empty while Kokkos
/// runs. Then it has a line for each total, and the last line.
inline constexpr const char* folder_variable = "LOCKSTEP_KERNEL_TIMES";
inline constexpr const char* last_line = "end";

struct Total {
  std::int64_t nanoseconds = 0;
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

/// Gives the three figures, and a name such as "kernel/LABEL", "region/LABEL", "copy/", "fence/" or
/// "allocation/".
inline std::string line_for(std::string name, const Total& total) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < ' '; }, ' ');
  return std::to_string(total.nanoseconds) + " " + std::to_string(total.count) + " " +
         std::to_string(total.bytes) + " " + name + "\n";
}

/// This is what the library offers the profiler, as lockstep_kokkos_tool.
struct Tool {
  std::atomic<bool>* is_counting;
  const std::atomic<const char*>*
      label;  ///< This is the name of the outermost kernel, copy or fence that is running.
  void (*start_afresh)();  ///< And count nothing until told to.
  std::string (*report)();
};

}  // namespace lockstep::kokkos_tools

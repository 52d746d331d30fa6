#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <vector>

namespace lockstep {

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t bytes_a_page = 4096;

/// The allocator promises this alignment, so data is shifted in steps of it.
inline constexpr std::size_t heap_alignment = 16;

/// Code is shifted through this many places in a cache line, 8 bytes apart.
inline constexpr int placements_a_cycle = 8;
inline constexpr std::size_t bytes_a_placement = cache_line / placements_a_cycle;

/// On some CPUs, a loop's speed also depends on which of four cache lines in a row it has. So four
/// cycles take it through every place in 256 bytes. Round r has layout r % layouts_a_set.
inline constexpr int layouts_a_set = 4 * placements_a_cycle;
inline constexpr std::size_t bytes_a_set = bytes_a_placement * layouts_a_set;

/// Says how far into a block of 256 bytes a layout begins each object file. Each cycle has all four
/// lines, in case it is the only one.
constexpr std::size_t offset_of_layout(std::size_t layout) {
  const std::size_t placement = layout % placements_a_cycle;
  const std::size_t line = placement + layout / placements_a_cycle;
  return cache_line * line % bytes_a_set + bytes_a_placement * placement;
}

/// The placement gives the place of data in a cache line. Its line is drawn afresh: rounds that
/// shared one would agree, and pass for evidence.
inline int draw_data_offset(std::size_t placement, std::mt19937_64& random) {
  std::uniform_int_distribution<std::size_t> line(0, bytes_a_page / cache_line - 1);
  return static_cast<int>(placement * heap_alignment % cache_line + cache_line * line(random));
}

/// These are the least and the most layouts that a side of a comparison has.
struct LayoutCounts {
  int fewest = layouts_a_set;
  int most = layouts_a_set;
};

/// This says where the small loop lies in which a case spends its time, and where its data does.
struct HotLoop {
  static constexpr std::size_t radius = 320;

  std::uint64_t address = 0;
  /// This reaches for the radius to either side. It is empty if the time is spread more widely.
  std::vector<std::uint8_t> code{};
  /// The loop keeps these addresses of the heap in its registers. They are sorted.
  std::vector<std::uint64_t> pointers{};
};

/// This says, by side, how many bytes further on something lies than it does for the first side.
using Shifts = std::map<std::size_t, std::size_t>;

inline std::size_t shift_of(std::size_t side, const Shifts& shifts) {
  return shifts.contains(side) ? shifts.at(side) : 0;
}

/// This says what the sides are launched as.
struct Placement {
  std::optional<std::size_t> layout;  ///< It holds nothing for the executables as they are.
  int data_offset = -1;               ///< See protocol::Request.
  Shifts loop_shifts{};

  /// Gives the layout that puts this side's loop where `layout` puts the first side's.
  std::size_t layout_for(std::size_t side) const {
    const std::size_t shift = shift_of(side, loop_shifts);
    std::size_t own = 0;
    while ((offset_of_layout(own) + shift) % bytes_a_set != offset_of_layout(layout.value())) ++own;
    return own;
  }

  /// Does the same for a case's data. That is shifted at its set-up, so cases can share a launch.
  int data_offset_for(std::size_t side, const Shifts& data_shifts) const {
    if (data_offset < 0) return data_offset;
    return static_cast<int>((data_offset - shift_of(side, data_shifts)) % bytes_a_page);
  }
};

}  // namespace lockstep

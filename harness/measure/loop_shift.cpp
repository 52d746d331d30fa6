#include "measure/loop_shift.hpp"

#include <algorithm>
#include <span>

namespace lockstep {
namespace {

constexpr std::size_t reach = 24;

/// Bytes near the middle count most, since the code before a short loop may have moved otherwise.
std::size_t likeness(std::span<const std::uint8_t> first, std::span<const std::uint8_t> other) {
  std::size_t sum = 0;
  for (std::size_t i = 0; i < 2 * reach; ++i)
    sum += first[i] == other[i] ? std::min(i, 2 * reach - i) : 0;
  return sum;
}

/// A sample may fall anywhere in a loop. So this looks for the code around the first side's sample
/// near the other's. An edit may have changed its registers and addresses, but not most bytes.
std::optional<std::uint64_t> matching_address(const HotLoop& first, const HotLoop& other) {
  if (first.code.size() != 2 * HotLoop::radius) return std::nullopt;
  const auto sought = std::span(first.code).subspan(HotLoop::radius - reach);

  std::size_t best = likeness(sought, sought) * 2 / 5;
  std::optional<std::uint64_t> found;
  for (std::size_t start = 0; start + 2 * reach <= other.code.size(); ++start) {
    const std::size_t own = likeness(sought, std::span(other.code).subspan(start));
    if (own <= best) continue;
    best = own;
    found = other.address - HotLoop::radius + start + reach;
  }
  return found;
}

/// The highest pointer is that of the latest allocation, which any earlier one would have moved.
std::size_t shift_of_data(const HotLoop& first, const HotLoop& other) {
  if (first.pointers.empty() || other.pointers.empty()) return 0;
  const auto holds_last_of = [](const HotLoop& loop, const HotLoop& of) {
    return std::ranges::any_of(loop.pointers, [&](std::uint64_t pointer) {
      return (pointer - of.pointers.back()) % bytes_a_page == 0;
    });
  };
  if (holds_last_of(first, other) || holds_last_of(other, first)) return 0;
  const std::size_t shift = (other.pointers.back() - first.pointers.back()) % bytes_a_page;
  return shift % heap_alignment == 0 ? shift : 0;
}

}  // namespace

LoopShift shift_between(const HotLoop& first, const HotLoop& other) {
  const std::optional<std::uint64_t> match = matching_address(first, other);
  if (!match) return {};
  const std::size_t moved = (*match - first.address + bytes_a_placement / 2) % bytes_a_set;
  return {moved - moved % bytes_a_placement, shift_of_data(first, other)};
}

}  // namespace lockstep

#include "worker/data_shift.hpp"

#include <alloca.h>
#include <benchmark/benchmark.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "model/placement.hpp"

namespace lockstep::worker {
namespace {

constexpr std::size_t page = bytes_a_page;

/// These are of glibc's allocator: a block's header, and the largest block in a thread's own cache.
constexpr std::size_t header = sizeof(std::size_t);
constexpr std::size_t largest_cached = 1032;
constexpr std::size_t cached_of_a_size = 7;

/// Filling more would cost the case memory.
constexpr std::size_t max_filled = 16 << 20;

std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// Says where the heap's unused end begins. Gives 0 under another allocator, or if its holes are
/// too large.
std::uintptr_t top_of_heap() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = ::mallinfo2();
#else
  const auto heap = ::mallinfo();
#endif
  const auto unused = static_cast<std::size_t>(heap.keepcost);
  if (unused == 0 || static_cast<std::size_t>(heap.fordblks) > unused + max_filled) return 0;
  return address_of(::sbrk(0)) - unused;
}

/// A block in the thread's cache is never merged with its neighbours. Those that one set-up leaves
/// there would keep the heap from shrinking, so that each next one would begin higher.
void empty_thread_cache() {
  if (top_of_heap() == 0) return;
  using Blocks = std::array<void*, cached_of_a_size>;
  static std::array<Blocks, largest_cached / heap_alignment> spares{};
  std::size_t size = header;
  for (Blocks& spare : spares) {
    size += heap_alignment;
    const auto allocate = [&] { return std::malloc(size); };
    Blocks cached;
    std::ranges::generate(cached, allocate);
    benchmark::DoNotOptimize(cached);
    // While the spare blocks fill the cache, the others go back to the heap.
    std::ranges::for_each(spare, std::free);
    std::ranges::for_each(cached, std::free);
    std::ranges::generate(spare, allocate);
  }
  void* large = std::malloc(16 * page);  // Asking for this merges the smallest free blocks too.
  benchmark::DoNotOptimize(large);
  std::free(large);
}

/// This holds blocks that are held only for the room that they take.
class HeapPadding {
 public:
  explicit HeapPadding(std::size_t offset) {
    empty_thread_cache();
    // Otherwise the set-up would be served from whatever holes the last one left.
    if (const std::uintptr_t top = top_of_heap(); top != 0) {
      for (std::size_t size = 16 * page; size > largest_cached; size /= 2) fill_holes(size, top);
      for (std::size_t size = largest_cached; size > header; size -= heap_alignment)
        fill_holes(size, top);
    }
    const std::uintptr_t next = hold(page - header) + page;
    hold(page + (offset - next) % page - header);
  }
  HeapPadding(const HeapPadding&) = delete;
  HeapPadding& operator=(const HeapPadding&) = delete;
  ~HeapPadding() {
    while (last_ != nullptr) release_last();
    empty_thread_cache();  // What is allocated between turns must not lie in what was the padding.
  }

 private:
  void fill_holes(std::size_t size, std::uintptr_t top) {
    for (std::size_t filled = 0; filled < max_filled && hold(size) < top;) filled += size;
    // The last one came from the unused end, where it would only take room.
    if (size > largest_cached && last_ != nullptr) release_last();
  }

  void release_last() { std::free(std::exchange(last_, *static_cast<void**>(last_))); }

  /// The blocks form a list, as a container of them would itself use the heap.
  std::uintptr_t hold(std::size_t size) {
    void* block = std::malloc(size);
    if (block != nullptr) *static_cast<void**>(block) = std::exchange(last_, block);
    return address_of(block);
  }

  void* last_ = nullptr;
};

}  // namespace

void with_data_shifted(int offset, const std::function<void()>& run) {
  if (offset < 0) {
    run();
    return;
  }
  const HeapPadding heap(offset);
  const std::uintptr_t frame = address_of(__builtin_frame_address(0));
  void* stack = alloca(cache_line + (frame - offset) % cache_line);
  benchmark::DoNotOptimize(stack);
  run();
}

}  // namespace lockstep::worker

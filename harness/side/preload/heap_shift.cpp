// This library shifts the heap of a program that has no worker to do that for it.

#include "side/preload/heap_shift.hpp"

#include <cstdlib>

namespace lockstep::heap_shift {
namespace {

/// The block is held for the room that it takes.
void* volatile held = nullptr;

[[gnu::constructor]] void shift() {
  // A small block could come from a hole, and would then move nothing.
  constexpr std::size_t least = 4096;
  if (const char* bytes = std::getenv(variable))
    held = std::malloc(least + std::strtoul(bytes, nullptr, 10));
}

}  // namespace
}  // namespace lockstep::heap_shift

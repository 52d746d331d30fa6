#include "worker/kokkos_fence.hpp"

#include <string>

// Weak, so each is null in a program without it. Before 3.5, a fence had no name.
namespace Kokkos {
// NOLINTBEGIN(misc-use-internal-linkage)
[[gnu::weak]] bool is_initialized() noexcept;
[[gnu::weak]] void fence();
[[gnu::weak]] void fence(const std::string& name);
// NOLINTEND(misc-use-internal-linkage)
}  // namespace Kokkos

namespace lockstep::worker {
namespace {

void (*const unnamed_fence)() = Kokkos::fence;
void (*const named_fence)(const std::string&) = Kokkos::fence;

}  // namespace

bool has_kokkos() {
  return Kokkos::is_initialized != nullptr && (named_fence != nullptr || unnamed_fence != nullptr);
}

void fence_kokkos() {
  static const std::string name = "lockstep::wait";
  if (!Kokkos::is_initialized()) return;
  named_fence == nullptr ? unnamed_fence() : named_fence(name);
}

}  // namespace lockstep::worker

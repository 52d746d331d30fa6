#pragma once

#include <vector>

#include "common/launch.hpp"
#include "common/world.hpp"

namespace lockstep::kernels {

/// Takes device buffers to other ranks: straight through MPI if that is GPU-aware, and otherwise
/// staged, which is by way of copies in host memory.
class BufferExchange {
 public:
  /// `always` stages even what a rank sends to itself, and even on a host back end.
  enum class Staging { if_needed, always };

  explicit BufferExchange(Staging staging = Staging::if_needed) : staging_(staging) {}

  /// Completes all transfers. All ranks list theirs in the same order. One to oneself is a copy.
  void exchange(const Doubles& send, const Doubles& receive,
                const std::vector<world::Transfer>& transfers) const;

  /// A single transfer, from and to the start of the buffers.
  void shift(const world::Route& route, const Doubles& send, int sent, const Doubles& receive,
             int received) const {
    exchange(send, receive, {{route, {0, sent}, {0, received}}});
  }

  /// A case's attribute "transport", if anything goes to MPI.
  static Attributes describe(Staging staging = Staging::if_needed);

 private:
  using Staged = Kokkos::View<double*, PinnedSpace>;

  Staging staging_;
  mutable Staged staged_send_{"buffer_exchange::send", 0};
  mutable Staged staged_receive_{"buffer_exchange::receive", 0};
};

}  // namespace lockstep::kernels

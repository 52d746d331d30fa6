#include "common/buffer_exchange.hpp"

#include <algorithm>

namespace lockstep::kernels {
namespace {

using Transfers = std::vector<world::Transfer>;

bool is_to_self(const world::Transfer& transfer) {
  return transfer.route.to == world::rank();
}

template <class View>
void copy_to_self(const View& send, const View& receive, const Transfers& transfers) {
  for (const world::Transfer& transfer : transfers) {
    if (!is_to_self(transfer)) continue;
    Kokkos::deep_copy(Kokkos::subview(receive, transfer.received),
                      Kokkos::subview(send, transfer.sent));
  }
}

}  // namespace

void BufferExchange::exchange(const Doubles& send, const Doubles& receive,
                              const Transfers& transfers) const {
  const bool always = staging_ == Staging::always;
  if (!always && (world::gpu_awareness().aware ||
                  std::all_of(transfers.begin(), transfers.end(), is_to_self))) {
    Kokkos::fence();  // MPI does not wait for the kernel that packed.
    world::exchange_with_others(send.data(), receive.data(), transfers);
    copy_to_self(send, receive, transfers);
    return;
  }

  // One copy each way: on a GPU, a copy for each neighbour would cost more than its bytes.
  std::pair<int, int> sent(0, 0);
  std::pair<int, int> received(0, 0);
  for (const world::Transfer& transfer : transfers) {
    sent.second = std::max(sent.second, transfer.sent.second);
    received.second = std::max(received.second, transfer.received.second);
  }
  reserve(staged_send_, sent.second);
  reserve(staged_receive_, received.second);
  Kokkos::deep_copy(Kokkos::subview(staged_send_, sent), Kokkos::subview(send, sent));
  world::exchange_with_others(staged_send_.data(), staged_receive_.data(), transfers);
  if (always) copy_to_self(staged_send_, staged_receive_, transfers);
  Kokkos::deep_copy(Kokkos::subview(receive, received), Kokkos::subview(staged_receive_, received));
  if (!always) copy_to_self(send, receive, transfers);
}

Attributes BufferExchange::describe(Staging staging) {
  if (world::size() == 1) return {};
  const bool direct = staging == Staging::if_needed && world::gpu_awareness().aware;
  return {{"transport", direct ? "direct" : "staged"}};
}

}  // namespace lockstep::kernels

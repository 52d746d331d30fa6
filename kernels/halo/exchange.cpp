#include "halo/exchange.hpp"

namespace lockstep::kernels::halo {

Exchange::Exchange(const Grid& grid, Buffers buffers, const LaunchConfig& config)
    : buffer_exchange_(staging_for(buffers)),
      packing_(grid, neighbor_directions(grid), config),
      send_("halo::send", packing_.size()),
      receive_("halo::receive", packing_.size()) {
  const Decomposition ranks;
  for (const Packing::Part& part : packing_.parts()) {
    transfers_.push_back({ranks.route(part.direction), part.range, part.range});
  }
}

void Exchange::run(const Doubles& field, PhaseClock& phases) const {
  packing_.pack(field, send_);
  lap(phases, "pack");

  buffer_exchange_.exchange(send_, receive_, transfers_);
  lap(phases, "exchange");

  packing_.unpack(receive_, field);
  lap(phases, "unpack");
}

}  // namespace lockstep::kernels::halo

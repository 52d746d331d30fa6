#pragma once

#include <vector>

#include "common/buffer_exchange.hpp"
#include "halo/packing.hpp"

namespace lockstep::kernels::halo {

/// Where the buffers that MPI sees should live. `device` needs a GPU-aware MPI, or they are staged
/// all the same. `host` copies them there and back even on a host back end.
enum class Buffers { device, host };

inline BufferExchange::Staging staging_for(Buffers buffers) {
  return buffers == Buffers::host ? BufferExchange::Staging::always
                                  : BufferExchange::Staging::if_needed;
}

/// Fills a field's ghost cells: pack, exchange, unpack, with one message for each neighbour.
class Exchange {
 public:
  Exchange(const Grid& grid, Buffers buffers, const LaunchConfig& config);

  void run(const Doubles& field, PhaseClock& phases) const;

  /// What each rank sends in one exchange, to itself included.
  std::size_t bytes() const { return send_.size() * sizeof(double); }

 private:
  BufferExchange buffer_exchange_;
  Packing packing_;
  std::vector<world::Transfer> transfers_;
  Doubles send_;
  Doubles receive_;
};

}  // namespace lockstep::kernels::halo

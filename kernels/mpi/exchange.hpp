#pragma once

#include <mpi.h>

#include <functional>
#include <lockstep/measure.hpp>
#include <memory>
#include <string>
#include <vector>

#include "mpi/buffer.hpp"

/// Message passing alone, by the method of the OSU micro-benchmarks.
namespace lockstep::kernels::mpi {

struct Message {
  int bytes;
  Memory memory;
};

/// The slot of a rank's send buffer that a message comes from. Each has bytes of its own.
struct Origin {
  int rank;
  int slot = 0;
};

/// A pattern of messages between two buffers of slots, each slot one message long.
class Exchange {
 public:
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  virtual void step() = 0;

  /// Says what an iteration is, and in which unit OSU reports it.
  virtual void describe(MeasureOptions& options) const = 0;

  /// Throws, on all ranks, unless the last step brought the right bytes and a further one does too.
  void verify();

 protected:
  /// `expected` has, for each slot of the receive buffer, what a step leaves in it.
  Exchange(Message message, int send_slots, std::vector<Origin> expected);

  unsigned char* send_slot(int slot = 0) const { return send_.data() + offset_of(slot); }
  unsigned char* receive_slot(int slot = 0) const { return receive_.data() + offset_of(slot); }

  /// What is wrong with the host's copy of the receive buffer; empty if nothing is.
  virtual std::string fault() const;

  /// Byte `index` of a message. It is never 0, which is what nothing arriving looks like.
  static unsigned char content(Origin origin, std::size_t index);

  int bytes_;
  Buffer send_;
  Buffer receive_;

 private:
  std::size_t offset_of(int slot) const { return static_cast<std::size_t>(slot) * bytes_; }

  std::vector<Origin> expected_;
};

/// For a buffer with a slot for each rank. Throws Skip if that is too much to ask of a full node.
int slots_for_all_ranks(Message message);

using MakeExchange = std::function<std::unique_ptr<Exchange>(Message)>;

inline constexpr int largest_message = 4 << 20;

/// Adds mpi/NAME/bytes:N for each power of two, and the same with device buffers.
void add_curve(const std::string& name, const MakeExchange& make,
               int largest_normal = largest_message);

template <class Pattern>
std::unique_ptr<Exchange> make(Message message) {
  return std::make_unique<Pattern>(message);
}

}  // namespace lockstep::kernels::mpi

#pragma once

#include <functional>
#include <lockstep/worker.hpp>
#include <memory>
#include <optional>

#include "worker/machine/device.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {

/// Gives the GPUs that this program runs on, by its back end or by its code. The result is null if
/// it needs none.
Device* needed_device(const WorkerOptions& options);

/// It gives nothing unless it needs a GPU and has none.
std::optional<MissingGpu> missing_gpu(const WorkerOptions& options);

/// This is the GPU of a rank that has one. It follows the thread's context, since a program may
/// only get to its device in its first case.
class Gpu {
 public:
  explicit Gpu(Device& device) : device_(device) {}

  void query(protocol::Hello& hello) const;

  int processes() const { return device_.processes(current()).value_or(-1); }

  /// Takes a turn, and reports whether the GPU was throttled.
  protocol::Reply watch(const std::function<protocol::Reply()>& take_turn) const;

  /// Overwriting it brings this process's context back onto the GPU after the other side's turn,
  /// and, if `cold`, drives all else from the L2 cache. The result is null while there is no
  /// context.
  std::unique_ptr<Device::Buffer> make_warm_up_buffer(bool cold) const;

 private:
  int current() const;

  Device& device_;
};

}  // namespace lockstep::worker

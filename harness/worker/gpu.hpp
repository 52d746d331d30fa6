#pragma once

#include <lockstep/worker.hpp>
#include <map>
#include <memory>

#include "worker/machine/cuda_driver.hpp"
#include "worker/machine/nvml.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {

/// Whether this program runs on an NVIDIA GPU: by its back end, or because nvcc compiled it.
bool needs_gpu(const WorkerOptions& options);

/// Why it has none, if it needs one; otherwise empty.
std::string missing_gpu(const WorkerOptions& options);

/// The GPU of a rank that has one. It follows the thread's context, since a program may only get to
/// its device in its first case.
class Gpu {
 public:
  void introduce(protocol::Hello& hello);

  int processes();

  /// Takes a turn on an idle GPU, leaves it idle, and reports whether it was throttled.
  protocol::Reply watch(const std::function<protocol::Reply()>& take_turn);

  /// Overwriting it brings this process's context back onto the GPU after the other side's turn,
  /// and, if `cold`, drives all else from the L2 cache. Null while there is no context.
  std::unique_ptr<cuda::Buffer> make_primer(bool cold);

 private:
  struct Known {
    cuda::Device device;
    nvml::Device monitor;
  };

  const Known& current();

  std::map<int, Known> known_;
};

}  // namespace lockstep::worker

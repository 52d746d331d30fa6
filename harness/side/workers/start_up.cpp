#include "side/workers/start_up.hpp"

#include <algorithm>
#include <format>
#include <thread>

namespace lockstep {
namespace {

constexpr Seconds slow_start{0.1};

/// This is the share of a start by which each side follows the last. Two Open MPI jobs that begin
/// at the very same time race for their session folder.
constexpr double head_start = 0.2;

}  // namespace

void StartUp::start(const std::vector<std::size_t>& sides, const Spawn& spawn, Launches& launches) {
  if (sides.size() > 1 && note_.empty() && quickest_ > slow_start && quickest_ < Seconds::max()) {
    try {
      for (const std::size_t side : sides) {
        if (side != sides.front()) std::this_thread::sleep_for(head_start * quickest_);
        launches[side] = spawn(side);
      }
      for (const std::size_t side : sides) launches[side]->await_ranks();
      return;
    } catch (const SideFailure& failure) {
      if (failure.hung()) throw;
      const std::string cause = failure.what();
      note_ =
          std::format("While the sides were starting together, {}. From then on they took turns.",
                      cause.substr(0, cause.find('\n')));
      launches.clear();
    }
  }
  for (const std::size_t side : sides) {
    const Clock::time_point begin = Clock::now();
    launches[side] = spawn(side);
    launches[side]->await_ranks();
    quickest_ = std::min<Seconds>(quickest_, Clock::now() - begin);
  }
}

}  // namespace lockstep

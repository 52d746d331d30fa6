#pragma once

#include <cstdint>

namespace lockstep {

/// What giving turns cost the harness itself.
struct Overhead {
  std::int64_t turns = 0;
  std::int64_t messages = 0;  ///< Sent and received, as are the bytes.
  std::int64_t bytes = 0;
  double cpu_seconds = 0;
  double launch_seconds = 0;  ///< Starting and ending the sides.
  double timed_seconds = 0;   ///< Within the turns' clocks. All other time buys no samples.

  void operator+=(const Overhead& more) {
    turns += more.turns;
    messages += more.messages;
    bytes += more.bytes;
    cpu_seconds += more.cpu_seconds;
    launch_seconds += more.launch_seconds;
    timed_seconds += more.timed_seconds;
  }
};

}  // namespace lockstep

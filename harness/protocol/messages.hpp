#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/samples.hpp"

/// Each message is one line of JSON. Every rank gets every Request and answers it with a Reply.
///
/// Baselines keep their workers, so a harness meets workers of all earlier releases. Readers ignore
/// unknown fields and default missing ones: add fields freely, and raise `version` only for what
/// an older harness must refuse.
namespace lockstep::protocol {

inline constexpr int version = 1;

struct CaseEntry {
  std::string name;
  bool large = false;
};

/// A rank's first message.
struct Hello {
  int protocol = version;
  int rank = 0;
  int ranks = 1;
  int threads = 1;
  std::string host;
  std::vector<int> cpus;
  std::string gpu;               ///< Its PCI address; empty if the rank uses none.
  std::string gpu_arch;          ///< "sm_90"
  bool sees_throttling = false;  ///< NVML answers.
  std::string missing_gpu;       ///< Why it has no GPU, if it needs one. It cannot be timed then.
  // From rank 0 only:
  std::string backend;
  std::string executable;
  Facts hardware;
  Facts software;
  Facts library_paths;
  std::vector<CaseEntry> cases;
};

/// A case is opened (set up), takes turns, and is closed (checked).
struct Request {
  enum class Kind { unknown, open, turn, close, quit };
  Kind kind = Kind::unknown;
  // open:
  std::string case_name;
  int first_cpu = 0;        ///< Where among its allowed CPUs the rank's threads wake.
  bool cold_cache = false;  ///< Flush the GPU's cache before each iteration.
  // turn:
  std::int64_t iterations = 0;
  std::int64_t warm_up = 0;  ///< Untimed iterations before the timed ones.
  bool rewind = false;       ///< Start from the snapshot.
};

struct Reply {
  enum class Kind { unknown, ready, sampled, closed, skipped, failed };
  Kind kind = Kind::unknown;
  std::string reason;
  // ready:
  Workload workload;
  std::int64_t replay_steps = 0;  ///< 0 if all steps are alike.
  int gpu_processes = 0;          ///< All that use this rank's GPU, itself included.
  // sampled:
  Turn turn;
  std::string throttling;  ///< Why the GPU's clocks were held down before or after it, if so.
};

/// How long a turn should last: short enough that both sides meet the same noise.
inline constexpr double turn_seconds = 0.002;

/// For Hello, Request and Reply. `decode` throws an Error for anything else.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Message decode(const std::string& line);

}  // namespace lockstep::protocol

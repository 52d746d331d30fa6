#pragma once

#include <string>
#include <vector>

#include "build/layout.hpp"
#include "model/run.hpp"
#include "side/launch_spec.hpp"
#include "worker/machine/device.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {

/// A side that is known to start, with what it says of itself.
struct Side {
  LaunchSpec side;
  std::string listen_address;  ///< One that all its ranks can reach.
  Fingerprint fingerprint;
  std::vector<protocol::CaseEntry> cases;
  fs::path executable;  ///< Not the side's worker, if that is a wrapper script.
  Properties library_paths;
  std::string gpu_arch{};                   ///< Of rank 0's GPU; empty if it uses none.
  std::optional<MissingGpu> missing_gpu{};  ///< Of some rank that needs one.
  std::string gpu_vendor{};                 ///< Of that.
  Resources resources{};
  Hosts hosts{};
  std::vector<std::vector<int>> cpus{};  ///< Those that each rank may use.
  bool uses_network = false;             ///< It may, and its ranks can read the counters.
  Properties unknown_settings{};         ///< Why each is doubted.
  Notes warnings{};
  Figure figure = Figure::automatic;    ///< What a command is measured by.
  std::set<std::string> minor_cases{};  ///< Left out unless a filter asks for them.
  bool is_linked = true;  ///< False for a Google Benchmark program that knows nothing of Lockstep.

  double min_time = protocol::usual_min_time;
  std::vector<Layout> layouts{};
  std::string last_words{};  ///< Of a command, quoted.

  bool has_case(const std::string& name) const;
};

/// Then all are measured as if none were, which a worker allows.
bool any_is_unlinked(const std::vector<Side>& sides);

/// Launches a side once, alone, to ask what it is and has.
Side query(LaunchSpec side);

/// The same, for a side that is to be timed. Throws if it lacks the hardware for that.
Side probe(const LaunchSpec& side);

}  // namespace lockstep

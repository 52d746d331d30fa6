#pragma once

#include <functional>
#include <lockstep/worker.hpp>
#include <map>
#include <optional>

#include "protocol/messages.hpp"
#include "worker/gpu.hpp"
#include "worker/link.hpp"

namespace lockstep::worker {

/// One rank's side of the conversation with the harness.
class Session {
 public:
  Session(const protocol::Invitation& invitation, WorkerOptions options);

  /// Serves cases until the harness has had enough.
  void serve();

  /// Announces the open case with `ready`, then serves its turns until it is to be closed.
  void serve_turns(protocol::Reply ready,
                   const std::function<protocol::Reply(const protocol::Request&)>& take_turn);

  /// Called once lockstep::measure has served and verified the open case.
  void mark_verified(bool bystander);
  bool turns_served() const { return turns_served_; }

  std::optional<Gpu>& gpu() { return gpu_; }
  bool wants_cold_cache() const { return opening_.cold_cache; }

 private:
  protocol::Hello hello();
  protocol::Reply serve_case(const std::string& benchmark_name);
  protocol::Reply closed();
  protocol::Reply inspect(const protocol::Request& request) const;
  protocol::Reply count_traffic() const;
  protocol::Request wait_after(protocol::Reply reply);

  Link link_;
  WorkerOptions options_;
  std::map<std::string, std::string> benchmark_names_;  ///< By case name.
  std::optional<Gpu> gpu_;
  protocol::Request opening_;         ///< Of the open case.
  std::vector<double> step_seconds_;  ///< This rank's own, in each of its turns.
  bool turns_served_ = false;
  bool verified_ = false;
};

}  // namespace lockstep::worker

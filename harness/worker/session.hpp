#pragma once

#include <functional>
#include <lockstep/worker.hpp>
#include <map>

#include "protocol/messages.hpp"
#include "worker/link.hpp"

namespace lockstep::worker {

/// One rank's side of the conversation with the harness.
class Session {
 public:
  Session(const protocol::Invitation& invitation, WorkerOptions options);

  /// Serves cases until the harness has had enough.
  void serve();

  /// Announces the open case with `ready`, then serves its turns until it is to be closed.
  void serve_turns(const protocol::Reply& ready,
                   const std::function<protocol::Reply(const protocol::Request&)>& take_turn);

  /// Called once lockstep::measure has served and verified the open case.
  void mark_verified() { verified_ = true; }
  bool turns_served() const { return turns_served_; }

 private:
  protocol::Hello hello();
  protocol::Reply serve_case(const std::string& benchmark_name);
  protocol::Request wait_after(const std::string& line);

  Link link_;
  WorkerOptions options_;
  std::map<std::string, std::string> benchmark_names_;  ///< By case name.
  int first_cpu_ = 0;
  bool turns_served_ = false;
  bool verified_ = false;
};

}  // namespace lockstep::worker

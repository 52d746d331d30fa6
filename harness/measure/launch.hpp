#pragma once

#include <functional>
#include <string>
#include <vector>

#include "measure/reception.hpp"
#include "measure/side.hpp"
#include "process/process.hpp"
#include "protocol/messages.hpp"
#include "support/error.hpp"

namespace lockstep {

class Launch;

/// A side crashed, hung or gave a wrong answer. Its launch is of no more use.
class SideFailure : public Error {
 public:
  SideFailure(const Launch& launch, const std::string& cause, std::string next_step, bool hung)
      : Error(ExitCode::failed, cause, std::move(next_step)), launch_(&launch), hung_(hung) {}

  bool is_of(const Launch& launch) const { return launch_ == &launch; }
  bool hung() const { return hung_; }

 private:
  const Launch* launch_;
  bool hung_;
};

/// The running ranks of one side. Between calls, they all sleep.
class Launch {
 public:
  /// `timeout` is the longest wait for any one answer.
  Launch(const Side& side, const std::string& listen_address, Seconds timeout);

  /// Waits until every rank has called. The Hellos are in the order of the ranks.
  std::vector<protocol::Hello> await_ranks();

  /// Sets a case up. Ranks that may use the same CPUs are spread over them, from its first CPU on.
  /// The replies are all of one kind, and in the order of the ranks.
  std::vector<protocol::Reply> open(protocol::Request request);

  /// For each stratum: the slowest rank's time, and the ranks' mean for each phase. It counts as
  /// throttled if any rank's GPU was.
  protocol::Reply take_turn(protocol::Request request);

  /// Has the case check its answer.
  void close();

  void quit();

  std::string output() const { return process_.output(); }

 private:
  struct Rank {
    protocol::Channel channel;
    std::optional<protocol::Hello> hello;
  };

  bool all_ranks_called();
  void refuse_copies() const;
  std::vector<protocol::Reply> ask(const protocol::Request& request, const std::string& activity);
  std::vector<protocol::Reply> await_replies(const std::string& activity);
  void await(const std::function<bool()>& done, const std::string& activity);
  [[noreturn]] void fail_with_ending(const std::string& activity);
  [[noreturn]] void fail(const std::string& cause, const std::string& next_step,
                         bool hung = false) const;

  std::string name_;
  Seconds timeout_;
  Reception reception_;
  Process process_;
  std::vector<Rank> ranks_;  // After process_: closing their sockets first lets the ranks leave.
  bool quitting_ = false;
};

}  // namespace lockstep

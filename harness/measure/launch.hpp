#pragma once

#include <string>
#include <vector>

#include "measure/crew.hpp"
#include "model/result.hpp"

namespace lockstep {

/// The running ranks of one side, and what can be asked of them. Between calls, they all sleep.
/// A single Reply speaks for all ranks.
class Launch {
 public:
  /// `timeout` is the longest wait for any one answer.
  Launch(const Side& side, const std::string& listen_address, Seconds timeout)
      : crew_(side, listen_address, timeout) {}

  /// Waits until every rank has called. The Hellos are in the order of the ranks.
  const std::vector<protocol::Hello>& await_ranks();

  /// Each rank's answer; none from a worker too old to know the request. It must come first.
  std::vector<protocol::Reply> inspect(protocol::Request request);

  /// Sets a case up. Ranks that may use the same CPUs are spread over them, from its first CPU on.
  protocol::Reply open(protocol::Request request);

  protocol::Reply take_turn(protocol::Request request);

  /// Has the case check its answer.
  RankFigures close();

  /// A report for each host, with its adapters' counters. Only for several ranks that relay.
  std::vector<protocol::RankReport> count_traffic();

  /// Sides can all be told to quit before any is waited for.
  void dismiss();
  void await_end() { crew_.await_end("while shutting down"); }

  const Crew& crew() const { return crew_; }
  const Overhead& overhead() const { return overhead_; }

 private:
  void form_tree();
  std::size_t tell(protocol::Request request);
  protocol::Reply ask(const protocol::Request& request, const std::string& activity);

  Crew crew_;
  bool relays_ = false;
  std::vector<int> cpu_offsets_;  ///< By rank.
  Overhead overhead_;
};

}  // namespace lockstep

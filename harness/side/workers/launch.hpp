#pragma once

#include <string>
#include <vector>

#include "model/ranks.hpp"
#include "model/run.hpp"
#include "side/workers/rank_group.hpp"

namespace lockstep {

/// This is the most children that the harness or any rank has.
inline constexpr int fan_out = 4;

struct TreePlace {
  static constexpr int harness = -1;
  int parent = harness;
  int children = 0;
};

/// Gives each rank's place. The ranks of a host stay together, so that few edges cross the network.
std::vector<TreePlace> plan_tree(const Hosts& hosts);

/// This holds the running ranks of one side, and what can be asked of them. Between calls, they all
/// sleep. A single Reply speaks for all ranks.
class Launch {
 public:
  /// `timeout` is the longest wait for any one answer.
  Launch(const LaunchSpec& side, const std::string& listen_address, Seconds timeout)
      : group_(side, listen_address, timeout) {}

  /// Waits until every rank has called. The Hellos are in the order of the ranks.
  const std::vector<protocol::Hello>& await_ranks();

  /// Gives each rank's answer. It must come first.
  std::vector<protocol::Reply> inspect(protocol::Request request);

  /// Sets a case up. Ranks that may use the same CPUs are spread over them, from its first CPU on.
  protocol::Reply open(protocol::Request request);

  protocol::Reply take_turn(protocol::Request request);

  /// These are the two halves of a turn, for sides that take theirs at the same time. The wait
  /// allows for `length` on top of the time-out.
  void begin_turn(protocol::Request request);
  protocol::Reply finish_turn(Seconds length);

  struct Closing {
    RankFigures by_rank;
    double background = 0;
    Turn run{};  ///< See protocol::Reply.
    HotLoop hot_loop{};
    std::vector<protocol::RankReport> profiles{};
  };

  /// Has the case check its answer.
  Closing close();

  /// Gives the longest that it has kept the harness waiting for an answer.
  Seconds longest_wait() const { return longest_wait_; }

  /// Gives a report for each host, with its adapters' counters. It counts only for several ranks.
  std::vector<protocol::RankReport> count_traffic();

  /// Sides can all be told to quit before any is waited for.
  void quit();
  void await_end() { group_.await_end("while shutting down"); }

  const RankGroup& group() const { return group_; }
  const Overhead& overhead() const { return overhead_; }

 private:
  void form_tree();
  std::size_t tell(protocol::Request request);
  protocol::Reply ask(const protocol::Request& request, const std::string& activity);
  protocol::Reply hear(std::size_t count, const std::string& activity);

  RankGroup group_;
  std::size_t replies_due_ = 0;
  Seconds longest_wait_{0};
  Overhead before_turn_;

  std::vector<int> cpu_offsets_;  ///< They go by rank.
  Overhead overhead_;
};

}  // namespace lockstep

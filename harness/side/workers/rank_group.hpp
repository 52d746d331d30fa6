#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/process/process.hpp"
#include "side/launch_spec.hpp"
#include "side/workers/socket_set.hpp"
#include "worker/protocol/connection.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {

/// Says which ranks are where, the likeliest to be at fault first. `answers` has each rank's answer
/// to a status request, which is of an unknown kind if it gave none.
std::string describe_rank_status(const std::vector<protocol::Reply>& answers, const Hosts& hosts);

/// Lines with the stack of the busy rank that is the likeliest to be at fault; empty if none has
/// sent one.
std::string describe_stuck_stack(const std::vector<protocol::Reply>& answers, const Hosts& hosts);

class RankGroup;

/// This says that a side crashed, hung or gave a wrong answer. Its launch is of no more use.
class SideFailure : public Error {
 public:
  SideFailure(const RankGroup& group, const std::string& cause, std::string next_step, bool hung)
      : Error(ExitCode::failed, cause, std::move(next_step)), group_(&group), hung_(hung) {}

  bool is_of(const RankGroup& group) const { return group_ == &group; }
  bool hung() const { return hung_; }

 private:
  const RankGroup* group_;
  bool hung_;
};

/// This holds the processes of one launch and the lines to them. It waits for what they say, and
/// when one dies or hangs instead, throws a SideFailure that names it. `activity` is such as
/// "during a turn".
class RankGroup {
 public:
  /// `timeout` is the longest wait for any one answer.
  RankGroup(const LaunchSpec& side, const std::string& listen_address, Seconds timeout);

  /// Waits until every rank has called. The Hellos are in the order of the ranks.
  const std::vector<protocol::Hello>& assemble();
  const std::vector<protocol::Hello>& hellos() const { return hellos_; }
  void set_timeout(Seconds timeout) { timeout_ = timeout; }
  Seconds timeout() const { return timeout_; }
  const Hosts& hosts() const { return hosts_; }

  /// Says whether the program came to a good end without ever calling, or is too old to be
  /// understood.
  bool cannot_be_driven() const { return is_too_old_ || (hellos_.empty() && process_.succeeded()); }

  /// Sends it on the rank's control socket.
  void send_to_rank(std::size_t rank, const protocol::Request& request);

  /// Says that the ranks are joining a tree, of which so many will call the harness again.
  void expect_branches(std::size_t count) { branches_ = count; }
  std::size_t branches() const { return branches_; }
  void send_to_branches(const protocol::Request& request);

  /// Gives them in the order of the ranks.
  std::vector<protocol::Reply> await_replies(std::size_t count, const std::string& activity);

  /// It is for ranks that have been told to quit.
  void await_end(const std::string& activity);

  [[noreturn]] void fail(const std::string& cause, const std::string& next_step,
                         bool hung = false) const;

  std::string output() const { return process_.output(); }
  const SocketSet& sockets() const { return sockets_; }

 private:
  void await(const std::function<bool()>& done, const std::string& activity,
             const std::function<void()>& when_quiet = {});
  void take(const SocketSet::Received& call, const std::string& activity);
  void greet(std::size_t line, protocol::Hello hello);
  std::optional<int> rank_on(std::size_t line) const;
  std::string who_holds_it_up();
  [[noreturn]] void fail_with_ending(const std::string& activity, std::optional<int> lost = {});

  std::string name_;
  Seconds timeout_;
  protocol::Listener listener_;
  Process process_;
  SocketSet sockets_;  // They come after process_, since closing their sockets first lets the ranks
                       // leave.

  std::vector<protocol::Hello> hellos_;  ///< By rank, as are the next two.
  Hosts hosts_;
  std::vector<std::optional<std::size_t>> control_sockets_;
  std::map<std::size_t, int> ranks_by_line_;
  std::size_t branches_ = 0;
  bool is_too_old_ = false;
  std::vector<protocol::Reply> replies_;
};

}  // namespace lockstep

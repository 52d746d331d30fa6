#include "side/workers/rank_group.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/launchers.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Ranks that wait, in MPI or for the harness, are held up by those that do not.
std::pair<int, std::string> order_and_state(const protocol::Reply& answer) {
  if (answer.kind == protocol::Reply::Kind::idle) return {3, "waiting for the harness"};
  if (answer.kind != protocol::Reply::Kind::busy) return {0, "silent, so stopped or cut off"};
  return answer.reason.empty() ? std::pair(1, "busy outside MPI")
                               : std::pair<int, std::string>(2, "in " + answer.reason);
}

constexpr std::size_t shown_output_lines = 15;

/// A launcher takes a moment to notice that a rank has died, and to say how.
constexpr Seconds time_to_report_a_death{5};
constexpr Seconds time_to_report_status{2};
constexpr Seconds quiet_time{0.5};

Command command_with_endpoint(const LaunchSpec& side, const protocol::Listener& listener) {
  const std::string endpoint = to_text(listener.endpoint());
  Command command = command_for(side);

  for (const std::string& name : forwarded_names(protocol::endpoint_variable))
    command.environment[name] = endpoint;
  // This lets a program that is not linked to Lockstep end at once. A worker takes no notice.
  for (const std::string& name : forwarded_names("BENCHMARK_LIST_TESTS"))
    command.environment[name] = "true";
  for (const std::string& name : forwarded_names(protocol::token_variable))
    command.environment[name] = listener.token();
  for (const std::string& name : forwarded_names(protocol::known_software_variable)) {
    if (side.is_software_known) command.environment[name] = "1";
  }
  return command;
}

[[noreturn]] void refuse_copies(const std::string& side) {
  throw Error(ExitCode::usage,
              std::format("the launcher started separate copies of {}, not ranks of one job", side),
              "The worker has no MPI, or another MPI than the launcher. Drop or change --launcher. "
              "An own main must hand Lockstep its ranks; see docs/workers.md.");
}

}  // namespace

std::string describe_rank_status(const std::vector<protocol::Reply>& answers, const Hosts& hosts) {
  std::map<std::pair<int, std::string>, std::vector<int>> groups;
  for (std::size_t rank = 0; rank < answers.size(); ++rank) {
    groups[order_and_state(answers[rank])].push_back(static_cast<int>(rank));
  }
  std::map<std::tuple<int, std::size_t, std::string>, std::string> smallest_first;
  for (const auto& [state, ranks] : groups) {
    smallest_first[{state.first, ranks.size(), state.second}] =
        name_ranks(ranks, hosts) + (ranks.size() == 1 ? " is " : " are ") + state.second;
  }
  std::vector<std::string> parts;
  parts.reserve(smallest_first.size());
  for (const auto& part : smallest_first) parts.push_back(part.second);
  return join(parts, "; ");
}

std::string describe_stuck_stack(const std::vector<protocol::Reply>& answers, const Hosts& hosts) {
  constexpr std::size_t max_frames = 20;
  const auto excess_over_threshold = [&](const protocol::Reply& answer) {
    return std::tuple(answer.stack.empty(), order_and_state(answer).first,
                      std::ranges::count(answers, answer.reason, &protocol::Reply::reason));
  };
  const auto stuck = std::ranges::min_element(answers, {}, excess_over_threshold);
  if (stuck->stack.empty()) return "";
  std::string text =
      "\nThe stack" +
      (answers.size() == 1
           ? ""
           : " of " + name_ranks({static_cast<int>(stuck - answers.begin())}, hosts)) +
      ":";
  for (const std::string& frame : stuck->stack | std::views::take(max_frames))
    text += "\n  " + frame;
  return text;
}

RankGroup::RankGroup(const LaunchSpec& side, const std::string& listen_address, Seconds timeout)
    : name_(side.name),
      timeout_(timeout),
      listener_(listen_address),
      process_(command_with_endpoint(side, listener_)) {}

const std::vector<protocol::Hello>& RankGroup::assemble() {
  const auto all_called = [this] {
    return !hellos_.empty() && ranks_by_line_.size() == hellos_.size();
  };
  // A rank that cannot call has only its output, and Hydra lets the others wait on for it.
  await(all_called, "while starting", [this] {
    if (output().contains(protocol::rank_error_prefix)) {
      fail("has a rank that gave up while starting", {});
    }
  });
  return hellos_;
}

void RankGroup::send_to_rank(std::size_t rank, const protocol::Request& request) {
  sockets_.send(control_sockets_[rank].value(), encode(request));
}

void RankGroup::send_to_branches(const protocol::Request& request) {
  const std::string message = encode(request);
  for (std::size_t i = 0; i < branches_; ++i) sockets_.send(hellos_.size() + i, message);
}

std::vector<protocol::Reply> RankGroup::await_replies(std::size_t count,
                                                      const std::string& activity) {
  await([&] { return replies_.size() >= count; }, activity);
  std::ranges::sort(replies_, {}, &protocol::Reply::rank);
  return std::exchange(replies_, {});
}

void RankGroup::await_end(const std::string& activity) {
  const Clock::time_point deadline = from_now(timeout_);
  while (!process_.wait(Clock::now())) {
    std::vector<pollfd> watched = {{process_.fd(), POLLIN, 0}};
    listener_.watch(watched);
    if (!wait_readable(watched, deadline)) {
      fail(std::format("did not answer for {:g} s {}", timeout_.count(), activity),
           "If it is slow and not stuck, raise --timeout.", true);
    }
    if (!listener_.admit().empty()) refuse_copies(name_);
  }
  if (!process_.succeeded()) fail_with_ending(activity);
}

void RankGroup::await(const std::function<bool()>& done, const std::string& activity,
                      const std::function<void()>& when_quiet) {
  const Clock::time_point deadline = from_now(timeout_);
  while (!done()) {
    std::vector<pollfd> watched = {{process_.fd(), POLLIN, 0}, {sockets_.fd(), POLLIN, 0}};
    listener_.watch(watched);
    const Clock::time_point until =
        when_quiet ? std::min(deadline, from_now(quiet_time)) : deadline;
    if (!wait_readable(watched, until)) {
      if (until < deadline) {
        when_quiet();
        continue;
      }
      fail(std::format("did not answer for {:g} s {}{}", timeout_.count(), activity,
                       who_holds_it_up()),
           "If it is slow and not stuck, raise --timeout.", true);
    }
    for (protocol::Channel& channel : listener_.admit()) sockets_.add(std::move(channel));
    for (const SocketSet::Received& call : sockets_.receive()) take(call, activity);
    if (!hellos_.empty() && sockets_.size() > hellos_.size() + branches_) refuse_copies(name_);
    if (watched.front().revents != 0) fail_with_ending(activity);
  }
}

void RankGroup::take(const SocketSet::Received& call, const std::string& activity) {
  const std::optional<int> rank = rank_on(call.line);
  const bool is_branch = branches_ > 0 && !rank;
  if (!call.message) {
    if (!is_branch)
      fail_with_ending(activity, rank);  // A branch's control socket will tell whose it was.
    return;
  }
  if (!rank && !is_branch) {
    try {
      greet(call.line, protocol::decode<protocol::Hello>(*call.message));
    } catch (const protocol::MissingField&) {
      is_too_old_ = true;
      fail("is linked to a Lockstep that is too old", "Build it again.");
    }
    return;
  }
  auto reply = protocol::decode<protocol::Reply>(*call.message);
  reply.rank = rank.value_or(reply.rank);
  if (reply.kind == protocol::Reply::Kind::failed) {  // The other ranks may never answer now.
    const std::string where =
        hosts_.size() > 1 ? " (says " + name_ranks({reply.rank}, hosts_) + ")" : "";
    throw SideFailure(*this, std::format("{} failed: {}{}", name_, reply.reason, where), {}, false);
  }
  replies_.push_back(std::move(reply));
}

void RankGroup::greet(std::size_t line, protocol::Hello hello) {
  if (hello.protocol > protocol::version) {
    throw Error(ExitCode::usage, name_ + " was built with a newer Lockstep",
                "Use that release's lockstep command.");
  }
  if (hellos_.empty()) {
    hellos_.resize(static_cast<std::size_t>(std::max(hello.ranks, 1)));
    hosts_.resize(hellos_.size());
    control_sockets_.resize(hellos_.size());
  }
  const auto rank = static_cast<std::size_t>(hello.rank);
  if (rank >= hellos_.size() || control_sockets_[rank]) refuse_copies(name_);
  control_sockets_[rank] = line;
  ranks_by_line_[line] = hello.rank;
  hosts_[rank] = hello.host;
  hellos_[rank] = std::move(hello);
}

std::optional<int> RankGroup::rank_on(std::size_t line) const {
  const auto found = ranks_by_line_.find(line);
  return found == ranks_by_line_.end() ? std::nullopt : std::optional(found->second);
}

std::string RankGroup::who_holds_it_up() {
  std::vector<int> absent;
  for (std::size_t rank = 0; rank < control_sockets_.size(); ++rank) {
    if (!control_sockets_[rank]) absent.push_back(static_cast<int>(rank));
  }
  if (!absent.empty()) return ": " + name_ranks(absent, {}) + " never called";
  if (hellos_.empty() || (branches_ == 0 && hellos_.size() > 1)) return "";

  for (std::size_t rank = 0; rank < hellos_.size(); ++rank) {
    if (branches_ == 0) {
      sockets_.stop_sending(control_sockets_[rank].value());
    } else {
      send_to_rank(rank, {protocol::Request::Kind::status_request});
    }
  }
  std::vector<protocol::Reply> answers(hellos_.size());
  std::vector<pollfd> watched = {{sockets_.fd(), POLLIN, 0}};
  const Clock::time_point deadline = from_now(time_to_report_status);
  for (std::size_t heard = 0; heard < answers.size() && wait_readable(watched, deadline);) {
    for (const auto& [line, message] : sockets_.receive()) {
      const std::optional<int> rank = rank_on(line);
      if (!rank) continue;
      if (message)
        answers[static_cast<std::size_t>(*rank)] = protocol::decode<protocol::Reply>(*message);
      ++heard;
    }
  }
  return (branches_ == 0 ? "" : ": " + describe_rank_status(answers, hosts_)) +
         describe_stuck_stack(answers, hosts_);
}

void RankGroup::fail_with_ending(const std::string& activity, std::optional<int> lost) {
  const bool ended = process_.wait(from_now(time_to_report_a_death));
  std::string cause = (ended ? process_.describe_end() : "lost a rank") + " " + activity;
  if (lost && hosts_.size() > 1) {
    cause = std::format("lost {} {}, and its launcher {}", name_ranks({*lost}, hosts_), activity,
                        process_.describe_end());
  }
  fail(cause, sockets_.size() == 0
                  ? "Check that it runs alone, and that it is a Google Benchmark program. --args "
                    "gives it arguments. For any other program, use --command."
                  : "Run it alone, with --benchmark_filter, to find the fault.");
}

void RankGroup::fail(const std::string& cause, const std::string& next_step, bool hung) const {
  throw SideFailure(*this, name_ + " " + cause + quote_last_lines(output(), shown_output_lines),
                    next_step, hung);
}

}  // namespace lockstep

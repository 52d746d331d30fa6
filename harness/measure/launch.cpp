#include "measure/launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace lockstep {
namespace {

using protocol::Hello;
using protocol::Reply;
using protocol::Request;

constexpr std::size_t shown_output_lines = 15;

/// A launcher takes a moment to notice that a rank has died, and to say how.
constexpr Seconds time_to_report_a_death{5};

Command invited(const Side& side, const Reception& reception) {
  Command command = command_for(side, to_argument(reception.invitation()));
  for (const char* name : protocol::token_variables) command.environment[name] = reception.token();
  return command;
}

Request request_of(Request::Kind kind) {
  Request request;
  request.kind = kind;
  return request;
}

}  // namespace

Launch::Launch(const Side& side, const std::string& listen_address, Seconds timeout)
    : name_(side.name),
      timeout_(timeout),
      reception_(listen_address),
      process_(invited(side, reception_)) {}

std::vector<Hello> Launch::await_ranks() {
  await([this] { return all_ranks_called(); }, "while starting");
  std::ranges::sort(ranks_, {}, [](const Rank& rank) { return rank.hello->rank; });
  std::vector<Hello> hellos;
  hellos.reserve(ranks_.size());
  for (const Rank& rank : ranks_) hellos.push_back(*rank.hello);
  return hellos;
}

bool Launch::all_ranks_called() {
  std::size_t called = 0;
  for (Rank& rank : ranks_) {
    if (!rank.hello) {
      if (const auto line = rank.channel.take_line()) rank.hello = protocol::decode<Hello>(*line);
    }
    if (!rank.hello) continue;
    if (rank.hello->protocol > protocol::version) {
      throw Error(ExitCode::usage, name_ + " was built with a newer Lockstep",
                  "Use that release's lockstep command.");
    }
    ++called;
  }
  refuse_copies();
  return called > 0 && called == ranks_.size() &&
         std::cmp_equal(called, ranks_.front().hello->ranks);
}

std::vector<Reply> Launch::open(Request request) {
  request.kind = Request::Kind::open;
  const int first_cpu = request.first_cpu;
  std::map<std::pair<std::string, std::vector<int>>, int> threads_placed;
  for (Rank& rank : ranks_) {
    int& placed = threads_placed[{rank.hello->host, rank.hello->cpus}];
    request.first_cpu = first_cpu + placed;
    placed += rank.hello->threads;
    rank.channel.send(encode(request));
  }
  std::vector<Reply> replies = await_replies("while setting up");
  for (const Reply& reply : replies) {
    if (reply.kind != replies.front().kind) {
      fail("skipped the case on some ranks only", "All ranks must agree to skip a case.");
    }
  }
  return replies;
}

Reply Launch::take_turn(Request request) {
  request.kind = Request::Kind::turn;
  const std::vector<Reply> replies = ask(request, "during a turn");
  Reply combined;
  for (const Reply& reply : replies) {
    if (reply.kind != Reply::Kind::sampled) {
      fail("stopped in the middle of the case: " + reply.reason, "Skip a case in its set-up only.");
    }
    if (!reply.throttling.empty()) combined.throttling = reply.throttling;
    for (const auto& [stratum, sample] : reply.turn) {
      if (sample.iterations <= 0 || sample.seconds <= 0) {
        fail("reported no time", "With UseManualTime, call SetIterationTime in each iteration.");
      }
      Sample& slowest = combined.turn[stratum];
      if (sample.seconds * static_cast<double>(slowest.iterations) >=
          slowest.seconds * static_cast<double>(sample.iterations)) {
        slowest.iterations = sample.iterations;
        slowest.seconds = sample.seconds;
      }
      for (const auto& [phase, seconds] : sample.phases) {
        slowest.phases[phase] += seconds / static_cast<double>(replies.size());
      }
    }
  }
  return combined;
}

void Launch::close() {
  ask(request_of(Request::Kind::close), "while checking its answer");
}

void Launch::quit() {
  for (Rank& rank : ranks_) rank.channel.send(encode(request_of(Request::Kind::quit)));
  quitting_ = true;
  const std::string activity = "while shutting down";
  await([this] { return process_.wait(Clock::now()); }, activity);
  if (!process_.succeeded()) fail_with_ending(activity);
}

std::vector<Reply> Launch::ask(const Request& request, const std::string& activity) {
  const std::string line = encode(request);
  for (Rank& rank : ranks_) rank.channel.send(line);  // A lost rank shows in the wait.
  return await_replies(activity);
}

std::vector<Reply> Launch::await_replies(const std::string& activity) {
  std::vector<Reply> replies(ranks_.size());
  std::size_t missing = ranks_.size();
  const auto take_replies = [&] {
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
      const auto line = ranks_[rank].channel.take_line();
      if (!line) continue;
      replies[rank] = protocol::decode<Reply>(*line);
      if (replies[rank].kind == Reply::Kind::failed) {  // The other ranks may never answer now.
        throw SideFailure(*this, fmt::format("{} failed: {}", name_, replies[rank].reason), {},
                          false);
      }
      --missing;
    }
    return missing == 0;
  };
  await(take_replies, activity);
  return replies;
}

void Launch::await(const std::function<bool()>& done, const std::string& activity) {
  const Clock::time_point deadline = from_now(timeout_);
  while (!done()) {
    std::vector<pollfd> watched;
    if (!quitting_) {
      for (const Rank& rank : ranks_) watched.push_back({rank.channel.fd(), POLLIN, 0});
    }
    const std::size_t process = watched.size();
    watched.push_back({process_.fd(), POLLIN, 0});
    reception_.watch(watched);
    if (!wait_readable(watched, deadline)) {
      fail(fmt::format("did not answer for {:g} s {}", timeout_.count(), activity),
           "If it is slow and not stuck, raise --timeout.", true);
    }

    for (std::size_t rank = 0; rank < process; ++rank) {
      if (watched[rank].revents != 0 && !ranks_[rank].channel.fill()) fail_with_ending(activity);
    }
    if (watched[process].revents != 0 && !quitting_) fail_with_ending(activity);
    for (protocol::Channel& channel : reception_.admit())
      ranks_.push_back({std::move(channel), {}});
    refuse_copies();
  }
}

void Launch::refuse_copies() const {
  if (ranks_.empty() || !ranks_.front().hello ||
      std::cmp_less_equal(ranks_.size(), ranks_.front().hello->ranks)) {
    return;
  }
  throw Error(
      ExitCode::usage,
      fmt::format("the launcher started separate copies of {}, not ranks of one job", name_),
      "The worker has no MPI, or another MPI than the launcher. Drop or change --launcher.");
}

void Launch::fail_with_ending(const std::string& activity) {
  const bool ended = process_.wait(from_now(time_to_report_a_death));
  fail((ended ? process_.describe_end() : "lost a rank") + " " + activity,
       ranks_.empty() ? "Check that it runs alone, and that it is linked to Lockstep::main."
                      : "Run it alone, with --benchmark_filter, to find the fault.");
}

void Launch::fail(const std::string& cause, const std::string& next_step, bool hung) const {
  throw SideFailure(*this, name_ + " " + cause + quote_last_lines(output(), shown_output_lines),
                    next_step, hung);
}

}  // namespace lockstep

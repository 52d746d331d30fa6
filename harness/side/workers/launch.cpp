#include "side/workers/launch.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "base/thread_timer.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {
namespace {

/// Cuts the ranks into equal runs, each headed by its first. Returns how many.
int hang_under(int parent, std::span<const int> ranks, std::vector<TreePlace>& places) {
  const std::size_t runs = std::min<std::size_t>(fan_out, ranks.size());
  for (std::size_t run = 0; run < runs; ++run) {
    const std::size_t begin = ranks.size() * run / runs;
    const std::size_t end = ranks.size() * (run + 1) / runs;
    const int head = ranks[begin];
    const int children = hang_under(head, ranks.subspan(begin + 1, end - begin - 1), places);
    places[static_cast<std::size_t>(head)] = {parent, children};
  }
  return static_cast<int>(runs);
}

using protocol::Hello;
using protocol::Reply;
using protocol::Request;

}  // namespace

std::vector<TreePlace> plan_tree(const Hosts& hosts) {
  std::vector<int> ranks(hosts.size());
  std::ranges::iota(ranks, 0);
  std::ranges::stable_sort(ranks,
                           [&](std::size_t a, std::size_t b) { return hosts[a] < hosts[b]; });
  std::vector<TreePlace> places(hosts.size());
  hang_under(TreePlace::harness, ranks, places);
  return places;
}

const std::vector<Hello>& Launch::await_ranks() {
  const std::vector<Hello>& hellos = group_.assemble();
  std::map<std::pair<std::string, std::vector<int>>, int> threads_placed;
  for (const Hello& hello : hellos) {
    int& placed = threads_placed[{hello.host, hello.cpus}];
    cpu_offsets_.push_back(placed);
    placed += hello.threads;
  }
  return hellos;
}

std::vector<Reply> Launch::inspect(Request request) {
  request.kind = Request::Kind::inspect;
  return group_.await_replies(tell(request), "while starting");
}

Reply Launch::open(Request request) {
  request.kind = Request::Kind::open;
  Reply reply = ask(request, "while setting up");
  if (reply.kind == Reply::Kind::divided) {
    group_.fail("skipped the case on some ranks only", "All ranks must agree to skip a case.");
  }
  return reply;
}

Reply Launch::take_turn(Request request) {
  begin_turn(std::move(request));
  return finish_turn(Seconds(0));
}

void Launch::begin_turn(Request request) {
  request.kind = Request::Kind::turn;
  before_turn_ = {0, group_.sockets().messages(), group_.sockets().bytes(),
                  seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
  replies_due_ = tell(request);
}

Reply Launch::finish_turn(Seconds length) {
  const Overhead& before = before_turn_;
  const Seconds timeout = group_.timeout();
  group_.set_timeout(timeout + length);
  Reply reply = hear(replies_due_, "during a turn");
  group_.set_timeout(timeout);
  overhead_ +=
      {1, group_.sockets().messages() - before.messages, group_.sockets().bytes() - before.bytes,
       seconds_on(CLOCK_PROCESS_CPUTIME_ID) - before.cpu_seconds};
  overhead_.timed_seconds += total_of(reply.turn).seconds;

  if (reply.kind != Reply::Kind::sampled) {
    group_.fail("stopped in the middle of the case: " + reply.reason,
                "Skip a case in its set-up only.");
  }
  for (const auto& [stratum, sample] : reply.turn) {
    if (sample.iterations <= 0 || sample.seconds <= 0) {
      group_.fail("reported no time",
                  "With UseManualTime, call SetIterationTime in each iteration.");
    }
  }
  return reply;
}

Launch::Closing Launch::close() {
  const Reply reply = ask({Request::Kind::close}, "while checking its answer");
  Closing closing{{}, reply.background, reply.turn, reply.hot_loop};
  for (const auto& report : reply.reports) {
    closing.by_rank.seconds.push_back(report.seconds);
    closing.by_rank.peak_bytes.push_back(report.peak_bytes);
    if (!report.profile.empty()) closing.profiles.push_back(report);
  }
  return closing;
}

std::vector<protocol::RankReport> Launch::count_traffic() {
  return ask({Request::Kind::count}, "while reading its network's counters").reports;
}

void Launch::quit() {
  tell({Request::Kind::quit});
}

void Launch::form_tree() {
  const std::string activity = "while its ranks were calling each other";
  const std::vector<TreePlace> places = plan_tree(group_.hosts());
  std::size_t parents = 0;
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    if (places[rank].children == 0) continue;
    group_.send_to_rank(rank, {Request::Kind::listen});
    ++parents;
  }
  std::map<int, std::string> endpoints;
  for (const Reply& reply : group_.await_replies(parents, activity)) {
    endpoints[reply.rank] = reply.invitation;
  }

  group_.expect_branches(std::min<std::size_t>(places.size(), fan_out));
  std::set<std::string> counted_hosts;
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    Request request{Request::Kind::join};
    request.parent = endpoints[places[rank].parent];
    request.children = places[rank].children;
    request.cpu_offset = cpu_offsets_[rank];
    request.counts_for_host = counted_hosts.insert(group_.hosts()[rank]).second;
    group_.send_to_rank(rank, request);
  }
  group_.await_replies(group_.branches(), activity);
}

/// Returns how many replies will come.
std::size_t Launch::tell(Request request) {
  if (group_.branches() > 0) {
    group_.send_to_branches(request);
    return group_.branches();
  }
  const int first_cpu = request.first_cpu;
  for (std::size_t rank = 0; rank < cpu_offsets_.size(); ++rank) {
    request.first_cpu = first_cpu + cpu_offsets_[rank];
    group_.send_to_rank(rank, request);
  }
  return cpu_offsets_.size();
}

Reply Launch::ask(const Request& request, const std::string& activity) {
  if (cpu_offsets_.size() > 1 && group_.branches() == 0) form_tree();
  return hear(tell(request), activity);
}

Reply Launch::hear(std::size_t count, const std::string& activity) {
  const Clock::time_point start = Clock::now();
  std::vector<Reply> replies = group_.await_replies(count, activity);
  longest_wait_ = std::max<Seconds>(longest_wait_, Clock::now() - start);
  for (Reply& reply : std::span(replies).subspan(1)) merge(replies.front(), std::move(reply));
  std::ranges::sort(replies.front().reports, {}, &protocol::RankReport::rank);
  return std::move(replies.front());
}

}  // namespace lockstep

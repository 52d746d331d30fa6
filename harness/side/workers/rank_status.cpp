#include "side/workers/rank_status.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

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

}  // namespace lockstep

#include "model/ranks.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"

namespace lockstep {

std::string name_ranks(const std::vector<int>& ranks, const Hosts& hosts) {
  constexpr std::size_t max_named = 4;
  std::set<std::string> theirs;
  std::vector<std::string> numbers;
  for (const int rank : ranks) {
    if (std::cmp_less(rank, hosts.size())) theirs.insert(hosts[static_cast<std::size_t>(rank)]);
    if (numbers.size() < max_named) numbers.push_back(std::to_string(rank));
  }
  std::string text = (ranks.size() == 1 ? "rank " : "ranks ") + join(numbers, ", ");
  if (ranks.size() > max_named)
    text += " and " + std::to_string(ranks.size() - max_named) + " more";
  if (theirs.empty()) return text;
  if (theirs.size() > 1) return text + " on " + counted(theirs.size(), "host");
  const bool whole_host = std::cmp_equal(std::ranges::count(hosts, *theirs.begin()), ranks.size());
  if (whole_host && ranks.size() == 2) text = "both ranks";
  if (whole_host && ranks.size() > 2) text = "all " + counted(ranks.size(), "rank");
  return text + " on " + *theirs.begin();
}

}  // namespace lockstep

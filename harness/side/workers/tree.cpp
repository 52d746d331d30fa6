#include "side/workers/tree.hpp"

#include <algorithm>
#include <numeric>
#include <span>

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

}  // namespace

std::vector<TreePlace> plan_tree(const Hosts& hosts) {
  std::vector<int> ranks(hosts.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::stable_sort(ranks,
                           [&](std::size_t a, std::size_t b) { return hosts[a] < hosts[b]; });
  std::vector<TreePlace> places(hosts.size());
  hang_under(TreePlace::harness, ranks, places);
  return places;
}

}  // namespace lockstep

#include "study/bisect/order.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::search {

std::vector<std::size_t> coarse_to_fine(std::size_t low, std::size_t high) {
  std::vector<std::size_t> places;
  std::vector<std::pair<std::size_t, std::size_t>> ranges = {{low, high}};
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto [begin, end] = ranges[i];
    if (end - begin < 2) continue;
    const std::size_t middle = places.emplace_back((begin + end) / 2);
    ranges.insert(ranges.end(), {{begin, middle}, {middle, end}});
  }
  return places;
}

std::vector<std::size_t> places_to_cut(std::size_t low, std::size_t high) {
  std::vector<std::size_t> all = coarse_to_fine(low, high);
  if (all.empty()) return all;
  const std::size_t middle = all.front();
  std::vector<std::size_t> places = {middle};
  bool upwards = true;
  for (std::size_t distance = 2; distance < middle - low; distance *= 2, upwards = !upwards) {
    places.push_back(upwards ? middle + distance : middle - distance);
  }
  std::erase_if(all, [&](std::size_t place) { return std::ranges::count(places, place) > 0; });
  places.insert(places.end(), all.begin(), all.end());
  return places;
}

}  // namespace lockstep::search

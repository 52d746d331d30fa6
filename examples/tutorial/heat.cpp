#include "heat.hpp"

#include <numeric>

void diffuse(const std::vector<double>& now, std::vector<double>& next, double spacing) {
  const double rate = 0.1 / (spacing * spacing);
  for (std::size_t i = 1; i + 1 < now.size(); ++i) {
    next[i] = now[i] + (now[i - 1] - 2 * now[i] + now[i + 1]) * rate;
  }
}

double total_heat(const std::vector<double>& rod) {
  return std::accumulate(rod.begin(), rod.end(), 0.0);
}

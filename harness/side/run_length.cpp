#include "side/run_length.hpp"

#include <cmath>

#include "base/benchmark_names.hpp"

namespace lockstep {

std::int64_t shortened_iterations(const std::string& name) {
  constexpr double fewest = 3;
  constexpr double share = 0.05;
  const double own = own_iterations(name).value_or(0);
  return own < fewest ? 0 : std::llround(std::ceil(share * own));
}

double seconds_of_whole_run(const std::string& name, const Sample& shortened) {
  return own_iterations(name).value_or(0) * shortened.seconds /
         static_cast<double>(shortened.iterations);
}

bool is_worth_shortening(const std::string& name, const Sample& shortened) {
  constexpr double long_enough = 0.25;
  return shortened.iterations > 0 && seconds_of_whole_run(name, shortened) > long_enough;
}

}  // namespace lockstep

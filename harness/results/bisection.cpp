#include "results/bisection.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep {

std::string_view to_string(Question::Purpose purpose) {
  constexpr std::array names = {"ends", "half", "confirmation", "remainder"};
  return names.at(static_cast<std::size_t>(purpose));
}

double cost_ratio(double size, const Bisection& bisection) {
  return std::exp(bisection.faster ? -size : size);
}

std::optional<std::pair<double, double>> cost_interval(const Shift& shift,
                                                       const Bisection& bisection) {
  if (shift.high >= Shift::unbounded) return std::nullopt;
  return std::minmax({cost_ratio(shift.low, bisection), cost_ratio(shift.high, bisection)});
}

Verdict plain_verdict(Verdict verdict, const Bisection& bisection) {
  if (!bisection.faster) return verdict;
  if (verdict == Verdict::slower) return Verdict::faster;
  return verdict == Verdict::faster ? Verdict::slower : verdict;
}

std::string short_name(const std::string& id) {
  const bool hash =
      id.size() >= 40 && id.find_first_not_of("0123456789abcdef") == std::string::npos;
  return hash ? id.substr(0, 12) : id;
}

}  // namespace lockstep

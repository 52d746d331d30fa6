#include "model/bisection.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep {

std::string_view to_string(Query::Purpose purpose) {
  constexpr std::array names = {"ends", "half", "confirmation", "remainder"};
  return names.at(static_cast<std::size_t>(purpose));
}

std::optional<CostRatio> cost_ratio_of(const CaseChange& change, const Bisection& bisection) {
  if (!bisection.timed || !change.is_measured()) return std::nullopt;
  const auto ratio = [&](double size) { return std::exp(bisection.faster ? -size : size); };
  if (change.high >= CaseChange::unbounded) return CostRatio{ratio(change.size), {}, {}};
  const auto [low, high] = std::minmax({ratio(change.low), ratio(change.high)});
  return CostRatio{ratio(change.size), low, high};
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

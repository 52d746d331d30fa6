#include "results/rules.hpp"

#include <algorithm>

#include "results/case_defaults.hpp"

namespace lockstep {

double Rules::threshold_for(const std::string& case_name, const Workload& workload) const {
  for (const Rule& rule : thresholds) {
    if (rule.matches(case_name)) return rule.amount.value();
  }
  return threshold.value_or(own_threshold(case_name, workload));
}

double Rules::threshold_for(const CaseSeries& series) const {
  std::optional<double> least;
  for (const SideSeries& side : series.sides) {
    if (side.status != Status::measured) continue;
    const double own = threshold_for(series.name, side.workload);
    least = std::min(own, least.value_or(own));
  }
  return least ? *least : threshold_for(series.name);
}

}  // namespace lockstep

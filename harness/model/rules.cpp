#include "model/rules.hpp"

#include <algorithm>
#include <array>

namespace lockstep {
namespace {

struct CaseDefaults {
  std::string_view prefix;
  double threshold;
  double turn_seconds;
};

/// The first that matches holds. Message passing varies more from launch to launch than arithmetic.
constexpr std::array<CaseDefaults, 6> case_defaults = {{{"mpi/", 0.05, 0.001},
                                                        {"halo/", 0.05, 0},
                                                        {"osu/", 0.05, 0},
                                                        {"imb/", 0.05, 0},
                                                        {"nccl/", 0.05, 0},
                                                        {"", 0.02, 0}}};

const CaseDefaults& defaults_for(std::string_view case_name) {
  return *std::ranges::find_if(
      case_defaults, [&](const CaseDefaults& row) { return case_name.starts_with(row.prefix); });
}

std::optional<double> amount_for(const std::vector<Rule>& rules, const std::string& case_name) {
  const auto rule =
      std::ranges::find_if(rules, [&](const Rule& each) { return each.matches(case_name); });
  return rule == rules.end() ? std::nullopt : rule->amount;
}

}  // namespace

double own_threshold(std::string_view case_name, const Workload& workload) {
  return workload.threshold > 0 ? workload.threshold : defaults_for(case_name).threshold;
}

double own_turn_seconds(std::string_view case_name, const Workload& workload) {
  return workload.turn_seconds > 0 ? workload.turn_seconds : defaults_for(case_name).turn_seconds;
}

double Rules::threshold_for(const std::string& case_name, const Workload& workload) const {
  const double own = amount_for(thresholds, case_name)
                         .value_or(threshold.value_or(own_threshold(case_name, workload)));
  // A case that is `same` passes, so its threshold cannot lie above its ceiling.
  return std::min({own, amount_for(ceilings, case_name).value_or(own),
                   old_rules ? old_rules->threshold_for(case_name, workload) : own});
}

double Rules::ceiling_for(const std::string& case_name, double case_threshold) const {
  constexpr double usual_ceiling = 0.1;
  const double own =
      amount_for(ceilings, case_name).value_or(std::max(usual_ceiling, 2 * case_threshold));
  return old_rules ? std::min(own, old_rules->ceiling_for(case_name, case_threshold)) : own;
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

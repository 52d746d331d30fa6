#include "model/case_defaults.hpp"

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

}  // namespace

double own_threshold(std::string_view case_name, const Workload& workload) {
  return workload.threshold > 0 ? workload.threshold : defaults_for(case_name).threshold;
}

double own_turn_seconds(std::string_view case_name, const Workload& workload) {
  return workload.turn_seconds > 0 ? workload.turn_seconds : defaults_for(case_name).turn_seconds;
}

}  // namespace lockstep

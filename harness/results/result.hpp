#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/adapter.hpp"
#include "results/overhead.hpp"
#include "results/resources.hpp"
#include "results/samples.hpp"

namespace lockstep {

struct CaseResult {
  std::string name;
  SideSeries series;
  Cost cost;                                ///< Over all rounds.
  std::optional<KernelResources> kernel{};  ///< The one that its attribute "kernel" names.
};

struct RankedCase {
  std::size_t row;        ///< In the result's cases.
  double cost_ratio = 1;  ///< Over the best one's cost.
  bool tied_for_best = false;
};

/// The launch configurations of one workload, the fastest first.
struct Ranking {
  std::string workload;
  std::vector<RankedCase> ranked;
};

/// One side, measured.
struct Result {
  Fingerprint fingerprint;
  std::vector<CaseResult> cases;
  std::vector<std::string> notes;
  std::vector<KernelResources> kernels{};
  std::vector<Ranking> rankings{};
  Hosts hosts{};
  std::vector<std::int64_t> peak_bytes{};  ///< By rank.
  Traffic traffic{};
  Overhead overhead{};
};

}  // namespace lockstep

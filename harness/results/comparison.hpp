#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/adapter.hpp"
#include "results/curve.hpp"
#include "results/overhead.hpp"
#include "results/rules.hpp"
#include "results/verdict.hpp"

namespace lockstep {

/// `slower` if it has lost its share of the traffic, and `skipped` if it cannot be judged.
struct AdapterVerdict {
  AdapterTraffic before;
  AdapterTraffic after;
  Verdict verdict = Verdict::same;
  Basis basis = Basis::live;
  bool gates = true;
  std::string reason{};
  double old_share = 0;  ///< Of its host's bytes: sent, unless it lost only those received.
  double new_share = 0;
};

/// How much a rank's peak memory may grow: by a fraction, or by bytes.
struct MemoryLimit {
  double fraction = 0;
  double bytes = 0;
};

struct MemoryVerdict {
  std::vector<std::int64_t> old_bytes;  ///< By rank.  Empty for commands and files.
  std::vector<std::int64_t> new_bytes;
  int rank = 0;  ///< The one that grew most, which the next two are of.
  double old_peak = 0;
  double new_peak = 0;
  std::optional<Verdict> verdict{};  ///< Only if there is a limit.
};

/// What the sides are.
enum class Source { workers, commands, files };

struct Comparison {
  Source source = Source::workers;
  std::string old_name;
  std::string new_name;
  Fingerprint old_fingerprint;
  Fingerprint new_fingerprint;
  Hosts old_hosts;
  Hosts new_hosts;
  std::vector<CaseVerdict> cases;
  std::vector<Curve> curves;
  std::vector<AdapterVerdict> adapters;
  MemoryVerdict memory;
  std::vector<Waived> waived;
  std::vector<Difference> system_changes;  ///< Since the baseline was recorded.
  std::string stored_role;                 ///< What the rows with a stored basis count for.
  std::vector<std::string> notes;
  bool timed = true;        ///< False if GPU resources decide alone.
  bool alternated = false;  ///< Some case ran in whole launches, not in lock step.
  double seconds = 0;
  double budget = 0;
  Overhead overhead;
};

/// The worst of its cases'. An adapter or the memory can make it worse, but never a pass.
Verdict overall_verdict(const Comparison& comparison);

bool is_likely_slower(const Comparison& comparison);

std::string_view to_string(Source source);

/// Null if it has none.
const CaseVerdict* find_row(const Comparison& comparison, const std::string& name, Basis basis);

}  // namespace lockstep

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/curve.hpp"
#include "model/finding.hpp"
#include "model/footprint.hpp"
#include "model/ranks.hpp"
#include "model/rules.hpp"
#include "model/run.hpp"

namespace lockstep {

/// This holds what one network adapter carried on each side.
struct AdapterChange {
  AdapterChange() = default;
  /// The shares are of the host's bytes: those sent, unless the adapter lost only those received.
  AdapterChange(AdapterTraffic old_traffic, AdapterTraffic new_traffic, double old_share,
                double new_share);

  AdapterTraffic before;
  AdapterTraffic after;
  Finding finding;  ///< It is `slower` if the adapter has lost its share of the traffic.
};

/// This holds the peak memory of each rank on each side.
struct MemoryChange {
  std::vector<std::int64_t> old_bytes;  ///< These are empty where the peaks cannot be measured.
  std::vector<std::int64_t> new_bytes;
  int rank = 0;  ///< This rank grew most, and the next two figures are its own.
  double old_peak = 0;
  double new_peak = 0;
  std::optional<Finding> finding{};  ///< There is one only if the memory has a limit.

  void set_verdict(Verdict verdict);
  bool has_verdict(Verdict verdict) const { return finding && finding->verdict == verdict; }
};

struct ComparedSide {
  std::string name;
  Fingerprint fingerprint;
  Hosts hosts;
  std::string executable{};  ///< It is empty for a command or a file.
};

struct Comparison {
  Source source = Source::workers;
  ComparedSide old_side;
  ComparedSide new_side;
  std::vector<Finding> cases;
  std::optional<Changes> changes;  ///< There are none if every case was to be timed.
  std::vector<Curve> curves;
  std::vector<AdapterChange> adapters;
  MemoryChange memory;
  std::vector<Waived> waived;
  /// This says what the change relaxes, which holds once it is merged.
  std::vector<GateChange> loosened;
  /// This says what the old side's gate covered, and is not compared.
  std::vector<GateChange> excused;
  std::string against;          ///< This is the old side's commit, under check --against.
  std::string configuration;    ///< CMake has configured that commit with this command.
  bool is_same_commit = false;  ///< That commit is today's, and both sides are started alike.
  std::vector<Difference> system_changes;  ///< Since the baseline was recorded.
  std::string stored_role;  ///< This says what the rows with a stored basis count for.
  Notes notes;
  bool timed = true;        ///< It is false if GPU resources decide alone.
  bool alternated = false;  ///< Some case ran in whole launches, not in lock step.
  double seconds = 0;
  double budget = 0;
  Overhead overhead;
};

/// Gives all that the verdict rests on: the cases and GPU kernels, then each adapter that has gone
/// idle, and then the memory if it has a limit.
std::vector<const Finding*> findings_of(const Comparison& comparison);

/// Gives the worst of its cases'. An adapter or the memory can make it worse, but never a pass.
Verdict overall_verdict(const Comparison& comparison);

/// It is that of its verdict. But a change that only adds cases has nothing to be slower than, and
/// passes.
ExitCode exit_code(const Comparison& comparison);

/// A comparison is about its cases' times or, where nothing was timed, about its GPU kernels.
inline bool is_main_row(const Finding& row, const Comparison& comparison) {
  return (row.basis == Basis::compiled) != comparison.timed;
}

using RowTest = bool (*)(const Finding&);
bool has_row(const Comparison& comparison, RowTest test);

/// The result is null if it has none.
const Finding* find_row(const Comparison& comparison, const std::string& name, Basis basis);

}  // namespace lockstep

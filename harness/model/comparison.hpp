#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/adapter.hpp"
#include "model/curve.hpp"
#include "model/overhead.hpp"
#include "model/rules.hpp"
#include "model/run.hpp"
#include "model/verdict.hpp"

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

struct MemoryVerdict {
  std::vector<std::int64_t> old_bytes;  ///< By rank.  Empty for commands and files.
  std::vector<std::int64_t> new_bytes;
  int rank = 0;  ///< The one that grew most, which the next two are of.
  double old_peak = 0;
  double new_peak = 0;
  std::optional<Verdict> verdict{};  ///< Only if there is a limit.
};

struct ComparedSide {
  std::string name;
  Fingerprint fingerprint;
  Hosts hosts;
  std::string executable{};  ///< Empty for a command or a file.
};

struct Comparison {
  Source source = Source::workers;
  ComparedSide old_side;
  ComparedSide new_side;
  std::vector<CaseVerdict> cases;
  std::vector<Curve> curves;
  std::vector<AdapterVerdict> adapters;
  MemoryVerdict memory;
  std::vector<Waived> waived;
  std::vector<GateChange> loosened;  ///< What the change relaxes, which holds once it is merged.
  std::vector<GateChange> excused;   ///< What the old side's gate covered, and is not compared.
  std::string against;               ///< The old side's commit, under check --against.
  bool is_same_commit = false;       ///< That commit is today's, and both sides are started alike.
  std::vector<Difference> system_changes;  ///< Since the baseline was recorded.
  std::string stored_role;                 ///< What the rows with a stored basis count for.
  Notes notes;
  bool timed = true;        ///< False if GPU resources decide alone.
  bool alternated = false;  ///< Some case ran in whole launches, not in lock step.
  double seconds = 0;
  double budget = 0;
  Overhead overhead;
};

/// What is judged by a figure other than a time, in the form of a case's row.
struct FigureRow {
  static constexpr const char* share_of_bytes = "share_of_bytes";
  static constexpr const char* peak_memory = "peak_memory";

  std::string name;
  Verdict verdict = Verdict::undecided;
  std::string metric;
  std::string unit;
  std::optional<double> before;
  std::optional<double> after;
  std::optional<CostRatio> ratio{};
  Basis basis = Basis::live;
  bool gates = true;
  std::string reason{};
};

/// For each idle adapter and for a limit on memory, so that the verdict is always the worst row's.
std::vector<FigureRow> figure_rows_of(const Comparison& comparison);

/// By its spills if they changed, and its registers otherwise.
FigureRow figure_row_of_kernel(const CaseVerdict& row);

/// The worst of its cases'. An adapter or the memory can make it worse, but never a pass.
Verdict overall_verdict(const Comparison& comparison);

/// That of its verdict. But a change that only adds cases has nothing to be slower than, and
/// passes.
ExitCode exit_code(const Comparison& comparison);

using RowTest = bool (*)(const CaseVerdict&);
bool has_row(const Comparison& comparison, RowTest test);

/// Null if it has none.
const CaseVerdict* find_row(const Comparison& comparison, const std::string& name, Basis basis);

}  // namespace lockstep

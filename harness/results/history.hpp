#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/fingerprint.hpp"
#include "results/run.hpp"
#include "results/verdict.hpp"

namespace lockstep {

/// One file of a history.
struct HistoryEntry {
  std::string time;
  std::string commit;  ///< Empty if it is not known.
  bool dirty = false;
  std::string label;
  std::string build;  ///< For bisect: how a checkout is built, and the flags that then run it.
  std::string flags;
  Run run;
};

/// How one case moved. `from` is the last run that is surely before, and `to` the first after.
struct Movement {
  std::string name;
  double cost_ratio = 1;
  std::size_t from = 0;
  std::size_t to = 0;
};

/// Cases that moved together.
struct ChangePoint {
  bool is_drift = false;
  std::vector<Movement> cases;  ///< The worst first. Its runs are the ones that the rest is of.
  std::string title;
  std::vector<Difference> differences;
  std::string bisect;  ///< Empty if nothing is known to search.
};

struct Timeline {
  std::string name;
  std::string unit;
  std::vector<std::optional<double>> figures;  ///< By run, as are the levels.
  std::vector<std::optional<double>> levels;
};

/// The runs of one hardware class, shape and label.
struct MachineHistory {
  std::string name;
  std::vector<HistoryEntry> runs;  ///< In order, and without their cases.
  std::size_t cases = 0;
  std::optional<double> drift;             ///< The median case's, as an sd.
  std::vector<ChangePoint> change_points;  ///< The latest first.
  std::vector<Timeline> timelines;         ///< Of a few cases, those that moved first.
};

struct History {
  std::vector<MachineHistory> machines;
  Notes notes;
};

/// With fewer, not even one case alone can.
inline constexpr std::size_t runs_to_show_a_step = 10;

inline Verdict verdict_of(const Movement& moved) {
  return moved.cost_ratio > 1 ? Verdict::slower : Verdict::faster;
}

std::vector<Movement> movements_in(const History& history);

/// The worst of what it shows, however long ago.
Verdict overall_verdict(const History& history);

}  // namespace lockstep

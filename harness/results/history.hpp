#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/fingerprint.hpp"
#include "results/verdict.hpp"

namespace lockstep {

struct PastFigure {
  std::string name;
  int revision = 1;
  double cost = 0;
  std::string unit;  ///< With the next two, how it is shown; see Unit.
  double scale = 1;
  bool more_is_better = true;

  bool operator==(const PastFigure&) const = default;
};

/// One file of a history.
struct PastRun {
  std::string time;
  std::string commit;  ///< Empty if it is not known.
  bool dirty = false;
  std::string label;
  Fingerprint fingerprint;
  std::string build;  ///< For bisect: how a checkout is built, and the flags that then run it.
  std::string flags;
  std::vector<PastFigure> figures;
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
  std::vector<PastRun> runs;  ///< In order, and without their figures.
  std::size_t cases = 0;
  std::optional<double> drift;             ///< The median case's, as an sd.
  std::vector<ChangePoint> change_points;  ///< The latest first.
  std::vector<Timeline> timelines;         ///< Of a few cases, those that moved first.
};

struct History {
  std::vector<MachineHistory> machines;
  std::vector<std::string> notes;
};

/// With fewer, not even one case alone can.
inline constexpr std::size_t runs_to_show_a_step = 10;

/// The worst of what it shows, however long ago.
Verdict overall_verdict(const History& history);

}  // namespace lockstep

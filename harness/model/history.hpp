#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "model/finding.hpp"
#include "model/fingerprint.hpp"
#include "model/run.hpp"

namespace lockstep {

/// A run that came from a result file has this.
struct ResultFile {
  std::string path;  ///< It keeps only its last parts.
  std::string host;
  std::string suite;    ///< It is set where one file holds several.
  std::string subject;  ///< This is the subject of its commit.
  std::string id;       ///< The same whenever it is added.
  /// It is the time, to a microsecond, and so the same only within one command.
  std::string added;
  std::string fault;  ///< This says why it has no figures.
};

/// This is one file of a history.
struct HistoryEntry {
  std::string time;
  std::string commit;  ///< It is empty if it is not known.
  bool dirty = false;
  std::string label;
  /// These tell bisect how a checkout is built, and the flags that then run it.
  std::string build;
  std::string flags;
  Run run;
  std::optional<ResultFile> file{};
};

/// This says how one case moved. `from` is the last run that is surely before, and `to` the first
/// after.
struct Movement {
  std::string name;
  double cost_ratio = 1;
  std::size_t from = 0;
  std::size_t to = 0;
  bool lasts = true;    ///< The latest runs still have most of it.
  bool is_new = false;  ///< It is a slowdown that only the latest runs show.
};

/// This holds cases that moved together.
struct ChangePoint {
  bool is_drift = false;
  /// The worst comes first. Its runs are the ones that the rest is of.
  std::vector<Movement> cases;
  std::string title;
  std::vector<Difference> differences;
  std::string bisect;     ///< It is empty if nothing is known to search.
  std::string subject{};  ///< This is the subject of the commit after it, if a file told.
};

/// These are cases that no longer give results.
struct Stopped {
  std::vector<std::string> cases;  ///< None stands for all.
  std::string last_result;         ///< It is its time, or nothing if there never was one.
  std::size_t missed = 0;          ///< Runs since.
  std::string reason;
  bool is_new = false;
};

struct Timeline {
  std::string name;
  std::string unit;
  std::vector<std::optional<double>> figures;  ///< By run, as are the levels.
  std::vector<std::optional<double>> levels;
};

/// This holds the runs of one hardware class, shape, label and suite.
struct MachineHistory {
  std::string name;
  std::string suite;               ///< It is empty unless they came from files.
  std::vector<HistoryEntry> runs;  ///< They are in order, and without their cases.
  std::size_t cases = 0;
  std::optional<double> drift;             ///< This is the median case's, as an sd.
  std::vector<ChangePoint> change_points;  ///< The latest comes first.
  std::vector<Timeline> timelines;  ///< Only a few cases have one, and those that moved come first.
  std::vector<Stopped> stopped;
};

struct History {
  std::vector<MachineHistory> machines;
  Notes notes;
  bool is_gate = false;  ///< Only what is new counts.
};

/// With fewer, only a very large one shows.
inline constexpr std::size_t runs_to_show_a_jump = 10;

inline Verdict verdict_of(const Movement& moved) {
  return moved.cost_ratio > 1 ? Verdict::slower : Verdict::faster;
}

/// Gives a key that sorts new slowdowns first, then those that last, and then the rest, each with
/// the largest first.
std::tuple<bool, bool, double> rank_of(const Movement& moved);

std::vector<Movement> movements_in(const History& history);

/// Gives the worst of what it shows, however long ago; for a gate, of what is new.
Verdict overall_verdict(const History& history);

}  // namespace lockstep

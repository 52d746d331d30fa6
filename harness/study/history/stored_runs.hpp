#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "model/history.hpp"

namespace lockstep {

/// This is a run of a history. Its figures are kept small, as there may be a million.
struct StoredRun {
  struct Figure {
    std::uint32_t key;   ///< This is an index in `StoredRuns::cases`.
    std::uint32_t unit;  ///< This is an index in `StoredRuns::units`.
    double threshold;
    double log_cost;
  };

  HistoryEntry entry;  ///< It comes without its cases.
  std::vector<Figure> figures;
};

using RunList = std::vector<const StoredRun*>;

class StoredRuns {
 public:
  /// An empty label selects all.
  StoredRuns(const fs::path& folder, const std::string& label);

  /// Unless it has the same run of the same file.
  void add(HistoryEntry entry);

  /// Sorts them by ancestry where git here has their commits, and otherwise by time.
  void put_in_order(RunList& some) const;

  /// Of the runs that were measured here, how many have a commit that git lacks.
  std::size_t unplaced() const;

  std::deque<StoredRun> runs;
  std::vector<std::pair<std::string, int>> cases;  ///< Each is a name and a revision.
  std::vector<Unit> units;
  Notes notes;

 private:
  void learn_ancestry();

  std::map<std::pair<std::string, int>, std::uint32_t> case_keys_;
  std::map<std::tuple<std::string, double, bool>, std::uint32_t> unit_keys_;
  std::set<std::string> imported_;
  std::map<std::string, std::size_t> places_;  ///< Parents come before their children.
};

}  // namespace lockstep

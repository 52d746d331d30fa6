#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "store/build_record.hpp"
#include "model/bisection.hpp"
#include "model/checkup.hpp"
#include "model/headline.hpp"
#include "model/history.hpp"
#include "model/matrix.hpp"

namespace lockstep {

/// What a command did, where it has no figures.
struct Summary {
  std::string text;
};

/// Stands in for any answer when a command ends early, so that no stale file reads as a pass.
struct Failure {
  std::string text;
};

struct CaseList {
  struct Entry {
    std::string name;
    std::optional<double> seconds{};  ///< That a verdict on it takes.
  };

  std::vector<Entry> cases;
  bool with_costs = false;
};

struct CacheListing {
  std::vector<CacheItem> items;
  std::string folder;
  bool pruned = false;
};

/// All that a command has found. Its JSON and each of its reports are made from this.
struct Answer {
  using Body = std::variant<Summary, Failure, CaseList, CacheListing, Run, Resources, Comparison,
                            Matrix, Bisection, History, Checkup>;

  Body body;
  std::optional<Verdict> verdict{};
  Headline headline{};
  Provenance made{};
  bool is_saved = false;  ///< It was read from an earlier command's JSON.
};

/// Whether the answer keeps the promise of a green gate: each case is known to be less than its
/// ceiling slower, or is excused by name. The exit code, JUnit and the recipes only pass this on.
bool passes(const Answer& answer);

}  // namespace lockstep

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/bisection.hpp"
#include "model/checkup.hpp"
#include "model/history.hpp"
#include "model/matrix.hpp"

namespace lockstep {

/// This is an answer in a few sentences, for someone who was not there.
struct Headline {
  std::string what;
  std::vector<std::string> details{};
  std::vector<std::string> causes{};  ///< The likeliest comes first.
};

/// This says where an answer comes from.
struct Provenance {
  std::string version;  ///< It is Lockstep's.
  std::string time;
  std::string commit;  ///< This was checked out. It is empty outside git.
  std::string command;
  std::optional<std::uint32_t> seed{};  ///< This is the seed of its random choices.
};

/// This says what a command did, where it has no figures.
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
    std::optional<double> seconds{};  ///< A verdict on it takes this long.
    std::string reason{};             ///< This says why it has no such figure.
  };

  std::vector<Entry> cases;
  bool with_costs = false;
};

/// This is one thing in the cache, as `lockstep cache` shows it.
struct CacheItem {
  std::string kind;
  std::string name;
  std::string description;
  std::uintmax_t bytes = 0;
  double idle_seconds = 0;
};

struct CacheListing {
  std::vector<CacheItem> items;
  std::string folder;
  bool pruned = false;
};

/// This holds all that a command has found. Its JSON and each of its reports are made from this.
struct Answer {
  using Body = std::variant<Summary, Failure, CaseList, CacheListing, Run, Resources, Comparison,
                            Matrix, Bisection, History, Checkup>;

  Body body;
  std::optional<Verdict> verdict{};
  Headline headline{};
  Provenance made{};
  bool is_saved = false;  ///< It was read from an earlier command's JSON.
};

/// Says whether the answer keeps the promise of a green gate: each case is known to be less than
/// its ceiling slower, or is excused by name. The exit code, JUnit and the recipes only pass this
/// on.
bool passes(const Answer& answer);

}  // namespace lockstep

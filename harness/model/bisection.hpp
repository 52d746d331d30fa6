#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/finding.hpp"
#include "model/run.hpp"

namespace lockstep {

/// This is a commit or an environment, in a row of them.
struct Revision {
  std::string id;
  std::string change;  ///< This is what tells it from the revision before: itself, or a commit that
                       ///< it lacks.
  bool undone = false;  ///< It says that it is the latter.
};

using RevisionList = std::vector<Revision>;

/// This says how one case moved between two revisions. Sizes are logs of cost ratios, and positive
/// in the direction that is sought; `slower` also means that direction.
struct CaseChange {
  static constexpr double unbounded = 50;
  static constexpr const char* unchanged = "unchanged";  ///< It is the reason if nothing was timed.

  std::string name;
  Verdict verdict = Verdict::undecided;
  double size = 0;
  double low = -unbounded;
  double high = unbounded;
  double threshold = 0;
  std::string reason{};
  /// This is the revision that could not run it, if it is one revision's fault.
  std::string failed_at{};
  std::optional<double>
      from_seconds{};  ///< Of a step at the older revision, if its figure is a time.

  bool is_measured() const { return verdict > Verdict::failed && verdict <= Verdict::same; }
};

struct Query {
  /// `half` only asks on which side of `boundary` one case's change lies. The others want verdicts.
  enum class Purpose { ends, half, confirmation, remainder };

  Purpose purpose = Purpose::ends;
  std::string from;
  std::string to;
  std::vector<std::string> cases;  ///< It is empty for all that are selected.
  double boundary = 0;

  /// Says how many such questions share one run's false alarm rate. A noisy search may try to
  /// confirm several suspects, and each try is a chance to blame an innocent.
  int sharing() const { return purpose == Purpose::ends ? 1 : 10; }
};

struct QueryResult {
  std::vector<CaseChange> changes;  ///< The worst comes first.
  double budget = 0;                ///< One that was left open is taken again once there is more.
  bool open = false;
};

/// This is one revision, measured alone, for a bisect whose revisions cannot be alive together.
struct SoloRun {
  std::string id;
  Run run;  ///< Of its fingerprint, only a digest of each half is kept.
};

/// This holds all that a bisect has found out. Given the same, it asks the same questions again, so
/// this is also all that it needs to go on.
struct BisectState {
  std::string identity;  ///< It is that of the command that it belongs to.
  bool finished = false;
  Properties problems;  ///< They go by revision, and are empty for one that builds and starts.
  Properties middles;   ///< This says where each range was cut.
  std::map<std::string, QueryResult> readings;
  std::vector<SoloRun> solo_runs;
  /// This says what has to be built or installed before it can go on.
  std::vector<std::string> wanted;
};

struct Suspect {
  std::string id;
  bool undone = false;
  std::string problem{};  ///< This says why it could not be measured.
  std::string subject{};
  std::string author{};
  std::vector<std::string> files{};  ///< It changes these.
  std::string typed{};               ///< This says what the user called an end, such as a tag.
};

struct Culprit {
  enum class Kind {
    /// It has been confirmed. With several suspects, those before the last cannot be measured.
    jump,
    creep,        ///< Confirmed, and no one suspect holds as much as `min_jump`.
    unconfirmed,  ///< The noise was too much for the budget.
    unbuilt       ///< Confirmed, but more builds would narrow it.
  };

  Kind kind = Kind::jump;
  std::string from;
  std::string to;
  std::vector<Suspect> suspects;
  std::vector<CaseChange> changes;  ///< The case that led here comes first.
  double min_jump = 0;
  std::string merge{};  ///< This merge brought it in from a branch.
  std::vector<Finding> kernels{};
  Explanation explanation{};  ///< It is that of its first case.
  std::string old_executable{};
  std::string new_executable{};
};

/// This is one comparison on a bisect's way.
struct SearchMove {
  Query query;
  CaseChange change;                  ///< It is that of the worst case.
  std::optional<std::size_t> from{};  ///< Places between the ends; nothing on a side branch.
  std::optional<std::size_t> to{};
};

struct Bisection {
  Verdict verdict = Verdict::undecided;  ///< It is `slower` for the direction that is sought.
  bool faster = false;                   ///< This is that direction.
  bool timed = true;
  std::string noun = "commit";
  Suspect good;
  Suspect bad;
  std::vector<CaseChange> ends;
  std::vector<Culprit> findings;
  std::vector<SearchMove> path;
  std::vector<std::string> wanted;
  std::string to_install;  ///< It is set in step mode.
  Notes notes;
  int builds = 0;
  int comparisons = 0;
  std::string state_file;
  Fingerprint fingerprint{{}, {"", 0, 0, 0}, {}};  ///< They are those of the bad end.
};

std::string_view to_string(Query::Purpose purpose);

/// New cost over old cost. It gives nothing unless it was timed.
std::optional<CostRatio> cost_ratio_of(const CaseChange& change, const Bisection& bisection);

/// Gives the verdict as users know it, in which `slower` is always slower.
Verdict plain_verdict(Verdict verdict, const Bisection& bisection);

/// Gives a commit's hash cut short, or an environment's name as it is.
std::string short_name(const std::string& id);

}  // namespace lockstep

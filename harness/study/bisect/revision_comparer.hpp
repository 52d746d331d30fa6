#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/bisection.hpp"

namespace lockstep::search {

/// This is what a search needs of the world.
class RevisionComparer {
 public:
  RevisionComparer() = default;
  RevisionComparer(const RevisionComparer&) = delete;
  RevisionComparer& operator=(const RevisionComparer&) = delete;
  virtual ~RevisionComparer() = default;

  /// Builds and starts a revision. Gives what is wrong with it, which is empty if it is fine;
  /// nothing if that cannot be known without a build that is not allowed.
  virtual std::optional<std::string> prepare(const std::string& id) = 0;

  virtual QueryResult answer(const Query& query) = 0;

  /// From now on, the search follows this case, so that is all that has to be built.
  virtual void follow(const std::string& /*case_name*/) {}

  /// It is for whoever watches.
  virtual void tell_range(std::size_t /*suspects*/) {}
  virtual void tell_culprit(const Culprit& /*culprit*/) {}

  /// Changes when a revision is no longer what it was, as when a library that it links is replaced.
  virtual std::string identity(const std::string& /*id*/) { return ""; }

  /// The least change that it can tell from none, however long it measures.
  virtual double resolution() const { return 0; }

  /// Gives the GPU kernels of both revisions, side by side.
  virtual std::vector<Finding> compare_kernels(const Culprit& /*finding*/) { return {}; }

  /// Adds why a confirmed jump changes the time.
  virtual void explain(Culprit& /*culprit*/) {}
};

/// Asks the comparer only what the state does not hold yet, and saves each answer at once.
class ComparisonCache {
 public:
  ComparisonCache(RevisionComparer& comparer, BisectState& state, std::function<void()> save,
                  double budget)
      : comparer_(comparer), state_(state), save_(std::move(save)), budget_(budget) {}

  /// See RevisionComparer::prepare.
  std::optional<std::string> problem_with(const std::string& id);

  /// Does the same for an end of the search. It is not written off, as the user must mend it.
  std::optional<std::string> problem_with_end(const std::string& id);

  /// Throws if a revision of `proven`, which has run before, fails now.
  std::vector<CaseChange> ask(const Query& query, const std::vector<std::string>& proven = {});

  /// Says where a range was cut before, or nothing if it was not. More builds must not move that.
  std::string middle_of(const std::string& range) const;
  void note_middle(const std::string& range, const std::string& id);

  RevisionComparer& comparer() const { return comparer_; }
  double resolution() const { return comparer_.resolution(); }
  int comparisons() const { return comparisons_; }

  /// Gives all that was asked, in order, whether or not the state had the answer.
  const std::vector<SearchMove>& path() const { return path_; }

 private:
  void note_move(const Query& query, const std::vector<CaseChange>& changes);

  std::vector<SearchMove> path_;
  RevisionComparer& comparer_;
  BisectState& state_;
  std::function<void()> save_;
  double budget_;
  int comparisons_ = 0;
};

}  // namespace lockstep::search

#pragma once

#include <functional>

#include "study/bisect/revision_comparer.hpp"

namespace lockstep::search {

/// Asks the comparer only what the state does not hold yet, and saves each answer at once.
class ComparisonCache {
 public:
  ComparisonCache(RevisionComparer& comparer, BisectState& state, std::function<void()> save,
                  double budget)
      : comparer_(comparer), state_(state), save_(std::move(save)), budget_(budget) {}

  /// See RevisionComparer::prepare.
  std::optional<std::string> problem_with(const std::string& id);

  /// The same for an end of the search. It is not written off, as the user must mend it.
  std::optional<std::string> problem_with_end(const std::string& id);

  /// Throws if a revision of `proven`, which has run before, fails now.
  std::vector<CaseChange> ask(const Query& query, const std::vector<std::string>& proven = {});

  /// Where a range was cut before; empty if it was not. More builds must not move that.
  std::string middle_of(const std::string& range) const;
  void note_middle(const std::string& range, const std::string& id);

  RevisionComparer& comparer() const { return comparer_; }
  double resolution() const { return comparer_.resolution(); }
  int comparisons() const { return comparisons_; }

  /// All that was asked, in order, whether or not the state had the answer.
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

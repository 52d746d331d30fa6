#pragma once

#include <functional>

#include "search/examiner.hpp"

namespace lockstep::search {

/// Asks the examiner only what the state does not hold yet, and saves each answer at once.
class Notebook {
 public:
  Notebook(Examiner& examiner, BisectState& state, std::function<void()> save, double budget)
      : examiner_(examiner), state_(state), save_(std::move(save)), budget_(budget) {}

  /// See Examiner::prepare.
  std::optional<std::string> trouble_with(const std::string& id);

  /// The same for an end of the search. It is not written off, as the user must mend it.
  std::optional<std::string> trouble_with_end(const std::string& id);

  /// Throws if a stop of `proven`, which has run before, fails now.
  std::vector<Shift> ask(const Question& question, const std::vector<std::string>& proven = {});

  /// Where a stretch was cut before; empty if it was not. More builds must not move that.
  std::string middle_of(const std::string& stretch) const;
  void note_middle(const std::string& stretch, const std::string& id);

  double resolution() const { return examiner_.resolution(); }
  int comparisons() const { return comparisons_; }

  /// All that was asked, in order, whether or not the state had the answer.
  const std::vector<Stride>& path() const { return path_; }

 private:
  void note_stride(const Question& question, const std::vector<Shift>& shifts);

  std::vector<Stride> path_;
  Examiner& examiner_;
  BisectState& state_;
  std::function<void()> save_;
  double budget_;
  int comparisons_ = 0;
};

}  // namespace lockstep::search

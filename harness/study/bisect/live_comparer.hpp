#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/process/interrupt.hpp"
#include "model/bisection.hpp"
#include "study/bisect/search_space.hpp"

namespace lockstep {

/// Tells how a search is going, on standard error.
class Commentary {
 public:
  explicit Commentary(const Bisection& bisection) : bisection_(bisection) {}

  void tell_answer(const Query& query, const std::vector<CaseChange>& changes) const;

  /// It is called before a range of so many suspects is halved.
  void tell_range(const std::string& case_name, std::size_t suspects);

  void tell_culprit(const Culprit& finding) const;

 private:
  const Bisection& bisection_;
  std::optional<Clock::time_point> last_halving_;
  std::size_t last_suspects_ = 0;
  std::vector<double> halving_seconds_;
};

/// Builds revisions and compares them in lock step, or by their GPU resources. It counts its builds
/// and leaves its notes in `bisection`.
std::unique_ptr<search::RevisionComparer> make_live_comparer(const SearchSpace& space,
                                                             const BisectRequest& request,
                                                             Bisection& bisection);

/// `old_id` and `new_id` are the revisions of the row's sides.
CaseChange change_of(const Finding& row, const std::string& old_id, const std::string& new_id);

}  // namespace lockstep

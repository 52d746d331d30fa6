#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "study/bisect/search_space.hpp"

namespace lockstep {

/// The revisions of a search that are built and known to start.
///
/// Past the ends, only those of Lockstep's kernels are built that the case at hand needs. So a
/// revision may have several sides.
class RevisionSides {
 public:
  RevisionSides(const SearchSpace& space, const BisectRequest& request, Bisection& bisection)
      : space_(space), request_(request), bisection_(bisection) {}

  void follow(const std::string& case_name) { followed_ = case_name; }

  /// See RevisionComparer::prepare.
  std::optional<std::string> prepare(const std::string& id);

  /// Two sides that have the case that is followed; nothing if either cannot be had. Where that can
  /// be, they have all of `cases`, and are built alike.
  std::optional<std::vector<Side>> pair(const std::string& from, const std::string& to,
                                        const std::vector<std::string>& cases);

  /// See RevisionComparer::identity.
  std::string identity(const std::string& id);

 private:
  struct Ready {
    Side probed;
    Build build;
    std::string kernels;  ///< Empty for all.
  };

  PreparedSide build(const std::string& id, const std::string& kernels) const;
  std::optional<std::string> prepare(const std::string& id, const std::string& kernels);
  std::optional<std::string> start(const std::string& id, const std::string& kernels);
  const Ready* find(const std::string& id, const std::string& kernels);
  const Ready* with_followed(const std::string& id);
  const Ready& first(const std::string& id);
  bool is_end(const std::string& id) const {
    return id == bisection_.good.id || id == bisection_.bad.id;
  }

  const SearchSpace& space_;
  const BisectRequest& request_;
  Bisection& bisection_;
  std::string followed_;
  std::map<std::string, std::deque<Ready>> ready_;
};

}  // namespace lockstep

#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "side/setups.hpp"
#include "study/bisect/search_space.hpp"
#include "study/bisect/shared_builds.hpp"

namespace lockstep {

/// This holds the revisions of a search that are built and known to start.
///
/// Past the ends, only those of Lockstep's kernels are built that the case at hand needs. So a
/// revision may have several sides.
class RevisionSides {
 public:
  RevisionSides(const SearchSpace& space, const Experiment& experiment, Bisection& bisection)
      : space_(space),
        bisection_(bisection),
        builds_in_parts_(can_build_in_parts(space.spec_of(bisection.good.id))),
        shares_builds_(!experiment.method.time_all),
        shared_(bisection.good.id, bisection.bad.id, experiment.selection) {}

  void follow(const std::string& case_name) { followed_ = case_name; }

  bool builds_in_parts() const { return builds_in_parts_; }

  /// See RevisionComparer::prepare.
  std::optional<std::string> prepare(const std::string& id);

  /// Gives two sides that have the case that is followed, or nothing if either cannot be had. Where
  /// that can be, they have all of `cases`, and are built alike.
  std::optional<std::vector<Side>> pair(const std::string& from, const std::string& to,
                                        const std::vector<std::string>& cases);

  /// See RevisionComparer::identity.
  std::string identity(const std::string& id);

 private:
  struct Ready {
    Side probed;
    std::string kernels;     ///< It is empty for all.
    bool is_shared = false;  ///< The side is that of another commit.
  };

  SideSpec spec_of(const std::string& id, const std::string& kernels) const;
  bool has_whole_build(const std::string& id) const;
  std::optional<std::string> prepare(const std::string& id, const std::string& kernels);
  std::optional<std::string> start(const std::string& id, const std::string& kernels);
  const Ready* find(const std::string& id, const std::string& kernels);
  const Ready* with_followed(const std::string& id);
  const Ready& first(const std::string& id);
  bool is_end(const std::string& id) const {
    return id == bisection_.good.id || id == bisection_.bad.id;
  }

  const SearchSpace& space_;

  Bisection& bisection_;
  bool builds_in_parts_;
  bool shares_builds_;
  SharedBuilds shared_;
  std::string followed_;
  std::map<std::string, std::deque<Ready>> ready_;
};

}  // namespace lockstep

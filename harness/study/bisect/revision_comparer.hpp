#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/bisection.hpp"

namespace lockstep::search {

/// What a search needs of the world.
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

  /// For whoever watches.
  virtual void tell_range(std::size_t /*suspects*/) {}
  virtual void tell_culprit(const Culprit& /*step*/) {}

  /// Changes when a revision is no longer what it was, as when a library that it links is replaced.
  virtual std::string identity(const std::string& /*id*/) { return ""; }

  /// The least change that it can tell from none, however long it measures.
  virtual double resolution() const { return 0; }

  /// The GPU kernels of both revisions, side by side.
  virtual std::vector<Finding> compare_kernels(const Culprit& /*finding*/) { return {}; }

  /// Adds why a confirmed step changes the time.
  virtual void explain(Culprit& /*step*/) {}
};

}  // namespace lockstep::search

#pragma once

#include <functional>
#include <string>

#include "builds/git.hpp"
#include "model/baseline.hpp"
#include "store/kept_worker.hpp"

namespace lockstep {

struct BuildOrder {
  std::string commit;
  Recipe recipe;
  Facts environment;  ///< What the worker will run under.

  /// Whatever else the result depends on. A build is reused only while this stays the same.
  std::string context;
};

/// Builds a commit's worker in a private checkout and keeps it, or finds that it has done so
/// before.
KeptWorker build_worker(const Repository& repository, const BuildOrder& order,
                        const std::function<void(const std::string&)>& announce);

/// Makes the next build_worker for this order build anew.
void forget_build(const BuildOrder& order);

}  // namespace lockstep

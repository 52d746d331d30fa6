#pragma once

#include <string>

#include "builds/build_cache.hpp"
#include "builds/git.hpp"
#include "model/baseline.hpp"

/// Jobs that build a commit of the user's repository, in a private checkout.
namespace lockstep {

struct BuildOrder {
  std::string commit;
  Recipe recipe;
  Facts environment;  ///< What the worker will run under.
  Facts context;      ///< See BuildRecord.
};

/// Keeps the worker, and drops the rest.
BuildJob worker_job(const Repository& repository, const BuildOrder& order,
                    const BuildPolicy& policy);

/// Keeps the whole checkout where it was built, since an MPI library or an application may find its
/// parts by their absolute paths.
BuildJob checkout_job(const Repository& repository, const std::string& commit,
                      const std::string& command, const EnvironmentChange& modules,
                      const BuildPolicy& policy);

}  // namespace lockstep

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "build/kept_worker.hpp"
#include "build/sandbox.hpp"
#include "store/build_record.hpp"
#include "store/cache.hpp"

namespace lockstep {

struct BuildJob {
  std::string description;
  std::vector<std::string>
      inputs;  ///< These are all that the result depends on, but the files that it reads.
  EnvironmentChange environment;

  /// Does the work, and fills in the record's worker or checkout. It may throw BuildFailed.
  std::function<void(BuildSandbox&, BuildRecord&)> build;

  /// See BuildRecord. A fact that both have, and differ in, makes the cached build stale.
  Properties context{};

  std::string area = "drafts";  ///< Its sandbox is in this folder of the cache.
};

struct Build {
  enum class State {
    built,
    broken,
    missing
  };  ///< Missing: not cached, and building is not allowed.

  State state = State::missing;
  std::string problem;  ///< For the user, unless it is built.
  std::optional<KeptWorker> worker;
  fs::path checkout;
  fs::path log;
  std::vector<std::string> unused_options;
  std::vector<BuildInput> inputs;
  std::vector<std::string> outputs;  ///< See BuildRecord.
  std::optional<UsedSources> sources;
  bool fresh = false;  ///< This call made it.
};

/// A build has failed, or is not in the cache and may not be made.
struct BuildError : Error {
  BuildError(Build failed, const std::string& cause, const std::string& next_step = {})
      : Error(ExitCode::failed, cause, next_step),
        build(std::make_shared<Build>(std::move(failed))) {}

  std::shared_ptr<const Build> build;
};

/// Takes a build from the cache, or makes it. Of two runs that want the same one, one waits for the
/// other. A failure is kept too, but the next run that may build tries again: it may have been the
/// machine's.
Build obtain_build(const BuildJob& job, const BuildPolicy& policy);

/// Makes the next obtain_build for this job build anew.
void forget_build(const BuildJob& job);

}  // namespace lockstep

#include "side/prebuild.hpp"

#include "base/process/progress.hpp"
#include "base/text.hpp"
#include "side/old_side.hpp"
#include "side/setups.hpp"
#include "store/locks.hpp"

namespace lockstep {

std::string build_old_sides(OldSideSpec spec, const BaselineFolder& baselines,
                            bool resources_only) {
  if (!spec.against.ref.empty())
    return "The cache has " + build_old_side(spec, !resources_only) + ".\n";
  if (resources_only)
    return "The baseline holds its kernels' figures, so nothing needs building.\n";

  std::string text;
  bool any = false;
  ExitCode code = ExitCode::absent;
  for (const StoredBaseline& stored : baselines.all()) {
    const bool of_command = stored.baseline.run.fingerprint.shape == Shape::of_command();
    if (of_command ? !spec.like.is_command()
                   : stored.baseline.run.cases.empty() || stored.baseline.worker_id.empty()) {
      continue;
    }
    try {
      spec.baseline = stored;
      build_old_side(spec, !resources_only);
      text += "The cache has the worker of " + stored.path.string() + ".\n";
      any = true;
    } catch (const Error& obstacle) {
      text += "For " + stored.path.string() + ", " + obstacle.full_text() + "\n";
      code = obstacle.code();
    }
  }
  if (any) return text;
  throw Error(code, text.empty() ? baselines.path().string() + " has no baseline" : trim(text));
}

void bring_up_to_date(const fs::path& worker, const BuildPolicy& policy) {
  if (const auto folder = cmake_build_folder(worker); folder && policy.allowed) {
    const auto host = reserve_host_for(HostUse::building);
    announce("building " + worker.string());
    try {
      BuildSandbox("drafts", {}).build_with_cmake(*folder, fs::absolute(worker));
    } catch (const BuildFailed& failure) {
      throw Error(ExitCode::failed, worker.string() + " " + failure.what);
    }
  }
  if (!fs::exists(worker)) {
    throw Error(ExitCode::failed,
                worker.string() + " does not exist, which is taken for a broken build");
  }
}

}  // namespace lockstep

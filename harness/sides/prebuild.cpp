#include "sides/prebuild.hpp"

#include "base/text.hpp"
#include "build/locks.hpp"
#include "sides/old_side.hpp"
#include "sides/setups.hpp"

namespace lockstep {

std::string build_old_sides(const CheckRequest& request, const BaselineFolder& baselines,
                            const Settings& settings) {
  OldSideSpec spec = request.old_side;
  if (!spec.ref.empty())
    return "The cache has " + build_old_side(spec, settings).description + ".\n";
  if (settings.resources_only)
    return "The baseline holds its kernels' figures, so nothing needs building.\n";

  std::string text;
  bool any = false;
  ExitCode code = ExitCode::absent;
  for (const StoredBaseline& stored : baselines.all()) {
    const bool of_command = stored.baseline.fingerprint.shape == Shape::of_command();
    if (of_command ? spec.like.command.empty()
                   : stored.baseline.cases.empty() || stored.baseline.worker_id.empty()) {
      continue;
    }
    try {
      spec.baseline = stored;
      build_old_side(spec, settings);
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

void bring_up_to_date(const fs::path& worker, const Settings& settings) {
  if (const auto folder = cmake_build_folder(worker); folder && settings.may_build) {
    const BuildPolicy policy = policy_of(settings);
    const auto host = reserve_host_for(Activity::building, policy.announce);
    policy.announce("building " + worker.string());
    try {
      BuildSite("drafts", {}).build_with_cmake(*folder, fs::absolute(worker));
    } catch (const StepFailed& failure) {
      throw Error(ExitCode::failed, worker.string() + " " + failure.what);
    }
  }
  if (!fs::exists(worker)) {
    throw Error(ExitCode::failed,
                worker.string() + " does not exist, which is taken for a broken build");
  }
}

}  // namespace lockstep

#include "side/resolve.hpp"

#include <memory>

#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "build/libraries.hpp"
#include "build/sandbox.hpp"
#include "formats/read.hpp"
#include "gpu/read.hpp"
#include "side/kinds.hpp"
#include "side/layouts.hpp"
#include "side/programs/command.hpp"
#include "side/recorded_side.hpp"
#include "side/separation.hpp"
#include "side/sources.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// Throws if the worker has no GPU kernels, or lacks their figures.
Run kernels_of(const LaunchSpec& side) {
  require_readable(side);
  return run_of_kernels(
      side.worker,
      resources::read(side.worker, own_libraries(fs::canonical(side.worker), settings_of(side))));
}

/// Builds the worker if it is in a CMake build folder. Throws if that fails, or there is no worker.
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

Side side_from(const AtPath& source, const SideSpec& spec) {
  if (source.builds_first && !spec.launch.is_command())
    bring_up_to_date(spec.launch.worker, {spec.launch.options.may_build});
  return start(spec.launch, spec.use);
}

Side side_from(const FromResults& /*source*/, const SideSpec& spec) {
  readers::check_hints(spec.launch.options.figure_hints);
  Run results = readers::read_results(spec.launch.worker, spec.launch.options.figure_hints);
  for (const CaseRun& each : results.cases) learn_public_name(each.name);
  return side_with(std::move(results), spec.launch);
}

}  // namespace

Side side_with(Run figures, LaunchSpec launch) {
  Side side{
      std::move(launch), figures.name, figures.fingerprint,
      figures.cases.empty() ? entries_of(figures.resources.kernels) : entries_of(figures.cases),
      figures.resources};
  side.figures = std::move(figures);
  return side;
}

Side start(const LaunchSpec& launch, const SideUse& use) {
  if (use.stage == Stage::built) return {launch, launch.title()};
  if (use.resources_only) return side_with(kernels_of(launch), launch);
  Side side = probe(launch);
  if (use.stage == Stage::ready) require_hardware(side);
  if (!use.time_all && !launch.is_command())
    side.footprints = std::make_shared<std::shared_ptr<footprints::SideFootprints>>();
  return side;
}

Side start_kept(LaunchSpec launch, const KeptWorker& kept, const SideUse& use) {
  launch.worker = kept.executable;
  launch.library_folder = kept.library_folder;
  Side side = start(launch, use);
  OtherTree others{.next_step = "Give that library a SONAME, or link it statically."};
  UsedFiles loaded;
  for (const auto& [name, path] : side.library_paths) {
    if (kept.library_folder.empty() || !fs::exists(kept.library_folder / name)) continue;
    others.to_own.add(*loaded.read.insert(fs::weakly_canonical(path)).first,
                      kept.library_folder / name);
  }
  require_separate(launch, loaded, others);
  return side;
}

Side start_in(std::shared_ptr<CommitTree> tree, const Side& today, const SideSpec& spec,
              const Properties& recorded, const fs::path& directory) {
  const bool runs = spec.use.stage != Stage::built && !spec.use.resources_only;
  // They will be needed anyway, and they spare the cases another run to show their files.
  if (runs) take_footprints(today, spec.use.selection);
  const UsedFiles used_today = runs ? files_of(today, spec.use.selection) : UsedFiles();
  if (runs) {
    const UsedFiles beside_worker = without_linked(used_today, today);
    require_up_to_date(beside_worker, tree->today());
    if (tree->lacks_build_output(beside_worker)) {
      BuildRequest request = tree->request();
      request.all_targets = true;
      tree = std::make_shared<CommitTree>(tree->today(), request,
                                          BuildPolicy{spec.launch.options.may_build});
    }
    tree->copy_inputs(used_today);
  }
  const OtherTree todays = tree->todays_tree(used_today, recorded);
  require_separate(spec.launch, tree->files_of_build(), todays, FileUse::build);

  LaunchSpec launch = tree->counterpart_of(spec.launch);
  if (!directory.empty()) launch.directory = (tree->build_folder() / directory).lexically_normal();
  Side side = start(launch, spec.use);
  if (runs) {
    // The checkout's place is no difference between the sides.
    for (const auto& [name, value] : facts_of_command(spec.launch)) {
      if (spec.launch.is_command()) side.fingerprint.software[name] = value;
    }
    if (side.fingerprint.software.contains("arguments"))
      side.fingerprint.software["arguments"] = today.fingerprint.software.at("arguments");
    require_separate(launch, tree->with_originals(files_of(side, spec.use.selection)), todays);
  }
  side.tree = std::move(tree);
  return side;
}

Side resolve(const SideSpec& spec) {
  Side side = std::visit([&](const auto& source) { return side_from(source, spec); }, spec.source);
  const SideUse& use = spec.use;
  if (use.as_built || use.resources_only || use.stage == Stage::listed || side.launch.is_command())
    return side;
  if (side.kind != nullptr) {
    side.awaits_layouts = true;
    if (use.time_all || use.is_always_timed) side = with_layouts(std::move(side), use.selection);
  } else if (use.stage == Stage::built && fs::is_regular_file(side.launch.worker)) {
    layouts_for(side.launch);  // The node that measures may have no linker.
  }
  return side;
}

}  // namespace lockstep

#include "side/baselines.hpp"

#include <format>
#include <map>
#include <memory>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "side/kinds.hpp"
#include "side/layouts.hpp"
#include "side/project_files.hpp"
#include "side/recorded_side.hpp"
#include "side/sources.hpp"

namespace lockstep {
namespace {

bool has_only_kernels(const Side& side) {
  return side.figures && side.figures->cases.empty();
}

/// A timed baseline knows much more of its system, which has no counterpart in a compiler's
/// figures.
Run stored_kernels(const StoredBaseline& stored, const Side& today) {
  Resources kernels{
      stored.baseline.run.resources.kernels, stored.baseline.run.fingerprint.software, {}};
  std::erase_if(kernels.toolchain,
                [&](const auto& fact) { return !today.resources.toolchain.contains(fact.first); });
  return run_of_kernels("the kernels in " + stored.path.string(), kernels);
}

/// `lack` says why the kept worker will not do.
BuildRequest request_for_baseline(const FromBaseline& source, const ProjectTree& project,
                                  const std::string& lack) {
  Baseline baseline = source.stored.baseline;
  if (!source.flags.command.empty()) baseline.recipe = project.recipe;
  if (const auto obstacle = rebuild_obstacle(baseline); obstacle || !project.repository) {
    throw Error(
        ExitCode::failed,
        lack + ", and it cannot be rebuilt: " + obstacle.value_or("this is not a git checkout"),
        "Record the baseline again, from a clean git checkout.");
  }
  try {
    project.repository->require_commit(baseline.commit);
  } catch (const Error& error) {
    throw Error(ExitCode::failed, lack + ", and its commit " + error.what(), error.next_step());
  }
  BuildRequest request = recorded_request(baseline, project);
  request.submodules = Submodules::as_here;
  request.context = toolchain_of(baseline.run.fingerprint);
  return request;
}

/// A kept worker runs in the user's tree, so it may write over only its own output, or today's
/// side's.
std::optional<std::string> file_at_risk(const KeptWorker& kept, const Side& today,
                                        const ProjectTree& project, const Selection& selection) {
  for (const auto& [name, content] : kept.outputs) {
    const fs::path file = project_file(name, project);
    if (fs::exists(file) && digest_of_file(file) != content &&
        !files_of(today, selection).written.contains(file))
      return name;
  }
  return std::nullopt;
}

/// A program that looks for an input beside itself does not find it from the cache.
std::optional<std::string> input_not_found(const Baseline& baseline, const Side& kept,
                                           const Side& today, const ProjectTree& project,
                                           const Selection& selection) {
  const std::map<std::string, fs::path> found = project_files(files_of(kept, selection), project);
  for (const auto& [name, content] : baseline.identity.value_or(SideIdentity()).files) {
    const fs::path file = project_file(name, project);
    if (!found.contains(name) && files_of(today, selection).read.contains(file)) return name;
  }
  return std::nullopt;
}

/// Says why a kept worker that has started will not do. It gives nothing if it will.
std::optional<std::string> fault_of_kept(const Side& kept, const FromBaseline& source,
                                         const ProjectTree& project, const Selection& selection) {
  const Baseline& baseline = source.stored.baseline;
  const bool can_rebuild = !rebuild_obstacle(baseline);
  if (!kept.kind->is_linked && baseline.run.fingerprint.shape != Shape::of_unlinked())
    return "is linked to a Lockstep that is too old";
  if (can_rebuild && project.repository && project.repository->find_commit(baseline.commit) &&
      !source.today->layouts.all.empty() && layouts_for(kept.launch).all.empty()) {
    return "was kept without layouts";
  }
  if (const auto changed =
          changed_since_recorded(baseline, files_of(kept, selection), project, can_rebuild)) {
    std::string fault = std::format("uses {}, which has changed", changed->string());
    if (is_inside(*changed, project.root) || is_inside(*changed, project.build_folder))
      return fault;
    throw Error(ExitCode::failed,
                "the baseline's worker " + fault + ", and which no rebuild would bring back",
                "Put back what was recorded. If the change is meant, record again.");
  }
  if (const auto input = input_not_found(baseline, kept, *source.today, project, selection))
    return "does not find " + *input + " from the cache";
  return std::nullopt;
}

/// Gives the kept worker if it will do. Otherwise it says in `lack` why not.
std::optional<Side> kept_side(const FromBaseline& source, const SideSpec& spec,
                              const ProjectTree& project, std::string& lack) {
  const Baseline& baseline = source.stored.baseline;
  const std::optional<KeptWorker> kept =
      find_kept_worker(baseline.worker_id, baseline.worker_name, KeptFor::baseline);
  if (!kept) return std::nullopt;
  if (spec.use.stage == Stage::built) return start_kept(spec.launch, *kept, spec.use);

  std::optional<std::string> fault =
      file_at_risk(*kept, *source.today, project, spec.use.selection);
  if (fault) {
    fault = "would overwrite " + *fault;
  } else {
    Side side = start_kept(spec.launch, *kept, spec.use);
    side.built_at = source.today->executable;
    side.description = "the baseline's worker, kept on " + baseline.recorded.front().substr(0, 10);
    fault = fault_of_kept(side, source, project, spec.use.selection);
    if (!fault) return side;
  }
  lack = "the baseline's worker " + *fault;
  announce(lack);
  return std::nullopt;
}

[[noreturn]] void fail_without_baseline(const BaselineFolder& baselines, const Fingerprint& print,
                                        const std::string& record_command) {
  std::string cause = std::format("{} has no baseline{} for: {}", baselines.path().string(),
                                  baselines.label().empty() ? "" : " labelled " + baselines.label(),
                                  describe(print.shape));
  for (const StoredBaseline& other : baselines.all()) {
    cause += "\n  there is one for: " + (other.baseline.run.cases.empty()
                                             ? "--resources-only"
                                             : describe(other.baseline.run.fingerprint.shape));
  }
  throw Error(ExitCode::absent, cause, "Record one, and commit it: " + record_command);
}

/// A copy of a wrapper would start tomorrow's build, and find it the same as itself.
void refuse_wrapper(const Side& probed) {
  std::error_code elsewhere;
  if (fs::equivalent(probed.launch.worker, probed.executable, elsewhere)) return;
  throw Error(ExitCode::usage,
              std::format("{} only starts the real worker, {}", probed.launch.worker.string(),
                          probed.executable.string()),
              "Record that one, and put the wrapper in --launcher.");
}

/// The result is empty if it can be rebuilt.
std::string note_on_rebuilding(const Baseline& baseline) {
  const std::optional<std::string> obstacle = rebuild_obstacle(baseline);
  if (!obstacle) return "";
  if (has_only_figures(baseline, {})) {
    return "A check will have only these figures to go by, which show large changes alone: " +
           *obstacle + ".";
  }
  return (baseline.worker_name.empty()
              ? "every check will fail, as this program cannot be rebuilt: "
              : "Where the cache lacks this worker, a check will fail, as it cannot be rebuilt: ") +
         *obstacle + ".";
}

}  // namespace

Side side_from(const FromBaseline& source, const SideSpec& spec) {
  const Side& today = *source.today;
  const Baseline& baseline = source.stored.baseline;
  if (spec.use.resources_only) return side_with(stored_kernels(source.stored, today), spec.launch);
  if (today.figures) return side_with(baseline.run, spec.launch);
  if (has_only_figures(baseline, source.flags)) {
    Side side = side_with(baseline.run, spec.launch);
    side.description = "the figures in " + source.stored.path.string();
    return side;
  }

  const ProjectTree project =
      project_of_program(today.launch.worker, source.flags, source.stored.path.parent_path());
  SideSpec recorded = spec;
  if (spec.use.stage != Stage::built)
    recorded.launch.environment =
        recorded_settings(baseline, spec.launch.environment, source.own_settings, project);

  const bool is_command = spec.launch.is_command();
  std::string lack =
      is_command ? "the baseline's program is not kept" : "the cache lacks the baseline's worker";
  if (std::optional<Side> kept = kept_side(source, recorded, project, lack))
    return std::move(*kept);

  const auto tree =
      std::make_shared<CommitTree>(project, request_for_baseline(source, project, lack),
                                   BuildPolicy{spec.launch.options.may_build});
  Side side = start_in(tree, today, recorded, baseline.identity.value_or(SideIdentity()).files);
  if (spec.use.stage != Stage::built)
    require_recorded_build(baseline, *side.tree, side.fingerprint);
  side.description =
      is_command
          ? std::format("the command, in a build of the baseline's commit {:.12}", baseline.commit)
          : std::format("the baseline's worker, rebuilt from commit {:.12}", baseline.commit);
  return side;
}

FoundBaseline find_baseline(const Side& today, const SideSpec& old, const BaselineFolder& baselines,
                            bool needs_this_hardware, const std::string& record_command) {
  if (old.use.resources_only) {
    if (auto stored = own_baseline(today, baselines)) return {std::move(*stored)};
    throw Error(ExitCode::absent,
                std::format("{} has no baseline{} with kernels for {}", baselines.path().string(),
                            baselines.label().empty() ? "" : " labelled " + baselines.label(),
                            architectures_of(today.resources.kernels)),
                "Record one, and commit it: " + record_command);
  }
  // The key is the old side's, in case the new one's launcher or settings are what is under test.
  const Fingerprint key = today.figures || are_started_alike(old.launch, today.launch)
                              ? today.fingerprint
                              : start(old.launch, old.use).fingerprint;
  if (auto stored = baselines.find(key)) return {std::move(*stored)};
  if (!needs_this_hardware && !today.figures) {
    if (auto stored = baselines.find_from_other_hardware(key)) return {std::move(*stored), false};
  }
  fail_without_baseline(baselines, key, record_command);
}

std::optional<StoredBaseline> own_baseline(const Side& side, const BaselineFolder& baselines) {
  // A compiler's figures hold on any hardware.
  return has_only_kernels(side) ? baselines.find_with_kernels(side.resources.kernels)
                                : baselines.find(side.fingerprint);
}

bool may_be_run_for(const Baseline& baseline, const LaunchSpec& today) {
  if (baseline.run.fingerprint.shape == Shape::of_command()) return today.is_command();
  return !baseline.run.cases.empty() && !baseline.worker_id.empty();
}

Notes describe_side(Baseline& baseline, const Side& side, const BuildFlags& flags,
                    const BaselineFolder& baselines, const Selection& selection) {
  if (side.figures && !has_only_kernels(side)) return {};  // Nothing is known of what made a file.
  const LaunchSpec& launch = side.launch;
  const ProjectTree project = project_of_program(launch.worker, flags, baselines.path());
  baseline.worker_name = launch.worker.filename();
  if (project.repository) {
    baseline.commit = project.repository->find_commit("HEAD").value_or("");
    baseline.dirty = project.repository->is_dirty(baselines.path());
  }
  if (side.figures) return {};  // Nothing is ever rebuilt for a compiler's figures.

  if (!launch.is_command()) refuse_wrapper(side);
  baseline.recipe = for_storing(project);
  const std::string commit = rebuild_obstacle(baseline) ? "" : baseline.commit;
  const UsedFiles used =
      launch.is_command() && commit.empty() ? UsedFiles() : files_of(side, selection);
  baseline.identity = identify(side, project, commit, used);
  if (!launch.is_command()) {  // A command may need any file, so none is kept.
    baseline.worker_id = keep_worker(launch.worker, launch.environment, layouts_for(launch),
                                     KeptFor::baseline, project_outputs(used, project))
                             .id;
  }
  Note note = note_on_rebuilding(baseline);
  note.is_warning = baseline.worker_name.empty() && !has_only_figures(baseline, {});
  return note.text.empty() ? Notes() : Notes{note};
}

Notes vet_build(const fs::path& worker, const BuildFlags& flags) {
  if (!fs::is_regular_file(worker)) return {};
  const ProjectTree project = project_of_program(worker, flags, ".");
  require_up_to_date(worker, actions_behind(worker), project);
  if (project.build_folder.empty() ||
      lower_case(cmake_cache_value(project.build_folder, "CMAKE_BUILD_TYPE")) != "debug")
    return {};
  return {
      warning("this is a Debug build, which is not optimised, so the verdict says little of a "
              "Release build. Configure with -DCMAKE_BUILD_TYPE=Release.")};
}

}  // namespace lockstep

#include "side/old_side.hpp"

#include <fmt/format.h>

#include "base/process/progress.hpp"
#include "build/kept_worker.hpp"
#include "side/commit_tree.hpp"
#include "side/layouts.hpp"
#include "side/programs/command_probe.hpp"
#include "side/project_files.hpp"
#include "side/recorded_side.hpp"
#include "side/setups.hpp"
#include "side/used_files.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

/// The compiler, Kokkos and MPI of a build. An earlier rebuild holds only while they do.
Properties toolchain_of(const Fingerprint& print) {
  Properties toolchain;
  for (const auto& [name, value] : print.software) {
    if (name.starts_with("compiler") || name.starts_with("kokkos.") || name == "mpi" ||
        name == "cuda.toolkit") {
      toolchain[name] = value;
    }
  }
  return toolchain;
}

/// `lack` says why the kept worker will not do.
BuildRequest order_for_baseline(const OldSideSpec& spec, const ProjectTree& project,
                                const std::string& lack) {
  Baseline baseline = spec.baseline.value().baseline;
  if (!spec.hints.command.empty()) baseline.recipe = project.recipe;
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
  BuildRequest order = recorded_order(baseline, project);
  order.context = toolchain_of(baseline.run.fingerprint);
  return order;
}

ProjectTree origin_of(const OldSideSpec& spec) {
  return project_of_program(spec.like.worker, spec.hints,
                            spec.baseline ? spec.baseline->path.parent_path() : ".");
}

LaunchSpec with_its_settings(const OldSideSpec& spec, const ProjectTree& project) {
  LaunchSpec side = spec.like;
  if (spec.baseline) {
    side.environment =
        recorded_settings(spec.baseline->baseline, side.environment, spec.own_settings, project);
  }
  return side;
}

std::optional<KeptWorker> kept_worker_of(const OldSideSpec& spec) {
  if (!spec.baseline) return std::nullopt;
  const Baseline& baseline = spec.baseline->baseline;
  return find_kept_worker(baseline.worker_id, baseline.worker_name, KeptFor::baseline);
}

std::string lack_of_side(const OldSideSpec& spec) {
  return !spec.like.is_command() ? "the cache lacks the baseline's worker"
                                 : "the baseline's program is not kept";
}

std::string description_of(const OldSideSpec& spec, const BuildRequest& order) {
  return !spec.like.is_command()
             ? fmt::format("the baseline's worker, rebuilt from commit {:.12}", order.commit)
             : fmt::format("the command, in a build of the baseline's commit {:.12}", order.commit);
}

void require_own_files(const CommitTree& tree, const Side& probed, const OldSideSpec& spec,
                       const Selection& selection) {
  const UsedFiles used = tree.with_originals(files_used_by(probed, selection));
  const Properties recorded = spec.baseline
                                  ? spec.baseline->baseline.identity.value_or(SideIdentity()).files
                                  : Properties();
  if (const auto file = tree.todays_file_among(used, recorded)) {
    throw Error(
        ExitCode::failed,
        fmt::format("the old side uses today's {}, so both sides would share a change to it",
                    file->string()),
        std::string("Have the program find it by a path within the repository. If no commit "
                    "builds it, move it out of the repository.") +
            (spec.baseline ? " If the change is meant, record again." : ""));
  }
  if (!probed.side.is_command() || tree.holds_any_of(used)) return;
  throw Error(ExitCode::failed,
              "the old side uses nothing of its own commit, so it is today's program",
              "Name the program by a path within the repository, or from {checkout}.");
}

/// A kept worker runs in the user's tree, so it may write over only its own output, or today's
/// side's.
std::optional<std::string> file_at_risk(const KeptWorker& kept, const Side& today,
                                        const ProjectTree& project, const Selection& selection) {
  std::optional<Properties> todays;
  for (const auto& [name, content] : kept.outputs) {
    const fs::path file = project_file(name, project);
    if (!fs::exists(file) || digest_of_file(file) == content) continue;
    if (!todays) todays = project_outputs(files_used_by(today, selection), project);
    if (!todays->contains(name)) return name;
  }
  return std::nullopt;
}

/// Gives the kept worker if it will do. Otherwise it says in `lack` why not.
std::optional<OldSide> kept_side(const OldSideSpec& spec, const LaunchSpec& like, const Side& today,
                                 const ProjectTree& project, const Selection& selection,
                                 std::string& lack) {
  const std::optional<KeptWorker> kept = kept_worker_of(spec);
  if (!kept) return std::nullopt;
  if (const auto file = file_at_risk(*kept, today, project, selection)) {
    lack = "the baseline's worker would overwrite " + *file;
    announce(lack);
    return std::nullopt;
  }
  const Baseline& baseline = spec.baseline->baseline;
  LaunchSpec side = like;
  side.worker = kept->executable;
  side.library_folder = kept->library_folder;
  Side probed = probe_kept(side, kept);
  const auto changed = changed_since_recorded(baseline, files_used_by(probed, selection), project,
                                              !rebuild_obstacle(baseline));
  if (!changed) {
    return OldSide{std::move(probed),
                   "the baseline's worker, kept on " + baseline.recorded.front().substr(0, 10)};
  }
  lack = fmt::format("the baseline's worker uses {}, which has changed", changed->string());
  if (!is_inside(*changed, project.root) && !is_inside(*changed, project.build_folder)) {
    throw Error(ExitCode::failed, lack + ", and which no rebuild would bring back",
                "Put back what was recorded. If the change is meant, record again.");
  }
  announce(lack);
  return std::nullopt;
}

/// Gives the tree today's inputs, and makes sure that its side uses nothing else of today's.
/// `directory` is where it runs, relative to its build folder, if that is not where today's does.
OldSide side_in(std::shared_ptr<CommitTree> tree, const OldSideSpec& spec, const LaunchSpec& like,
                const Side& today, const Selection& selection, const fs::path& directory) {
  const UsedFiles used_today = files_used_by(today, selection);
  const UsedFiles beside_worker = without_linked(used_today, today);
  const ProjectTree project = origin_of(spec);
  require_up_to_date(beside_worker, project);
  if (tree->lacks_build_output(beside_worker)) {
    BuildRequest order = tree->order();
    order.all_targets = true;
    tree = std::make_shared<CommitTree>(project, order, BuildPolicy{spec.like.options.may_build});
  }
  tree->copy_inputs(used_today);

  LaunchSpec side = tree->side_like(like);
  if (!directory.empty()) side.directory = (tree->build_folder() / directory).lexically_normal();
  Side probed = probe(side);
  if (like.is_command()) {  // The checkout's place is no difference between the sides.
    for (const auto& [name, value] : facts_of_command(like))
      probed.fingerprint.software[name] = value;
  }
  if (spec.baseline) require_recorded_build(spec.baseline->baseline, *tree, probed.fingerprint);
  require_own_files(*tree, probed, spec, selection);
  return {std::move(probed), "", std::move(tree)};
}

}  // namespace

OldSide resolve_old_side(const OldSideSpec& spec, const Side& today, const Selection& selection) {
  const ProjectTree project = origin_of(spec);
  const LaunchSpec like = with_its_settings(spec, project);
  std::string lack = lack_of_side(spec);
  if (auto kept = kept_side(spec, like, today, project, selection, lack)) return std::move(*kept);

  const BuildRequest order = order_for_baseline(spec, project, lack);
  const BuildPolicy policy{spec.like.options.may_build};
  OldSide side = side_in(std::make_shared<CommitTree>(project, order, policy), spec, like, today,
                         selection, {});
  side.description = description_of(spec, order);
  return side;
}

OldCommit build_old_commit(const OldSideSpec& spec, const Fingerprint& today) {
  return build_old_commit(spec.against, spec.like, origin_of(spec), toolchain_of(today));
}

OldSide side_of_commit(const OldCommit& commit, const OldSideSpec& spec, const Side& today,
                       const Selection& selection) {
  // A gate that has moved finds its files where it ran then.
  const fs::path build = commit.tree->build_folder();
  const bool ran_in_checkout =
      commit.gate && is_in_cache(fs::weakly_canonical(commit.gate->directory));
  OldSide side = side_in(commit.tree, spec, spec.like, today, selection,
                         ran_in_checkout ? commit.gate->directory.lexically_relative(build) : "");
  side.description = commit.description;
  return side;
}

std::string build_old_side(const OldSideSpec& spec, bool with_layouts) {
  if (kept_worker_of(spec)) return "";
  OldCommit old;
  if (spec.baseline) {
    const ProjectTree project = origin_of(spec);
    const BuildRequest order = order_for_baseline(spec, project, lack_of_side(spec));
    old = {std::make_shared<CommitTree>(project, order, BuildPolicy{spec.like.options.may_build}),
           description_of(spec, order)};
  } else {
    old = build_old_commit(spec, {});
  }
  if (!spec.like.is_command() && with_layouts && old.has_program)
    layouts_for(old.tree->side_like(spec.like));
  return old.description;
}

std::optional<std::string> rebuild_obstacle(const Baseline& baseline) {
  if (baseline.commit.empty()) return "it was not built from a git commit";
  if (baseline.dirty) return "it was built with uncommitted changes";
  if (!baseline.recipe.empty()) return std::nullopt;
  if (baseline.worker_name.empty()) return "no --build says how to build the program";
  return "it is not in a CMake build folder, and no --build was given";
}

bool has_only_figures(const Baseline& baseline, const BuildFlags& hints) {
  return baseline.worker_name.empty() && baseline.recipe.empty() && hints.command.empty();
}

}  // namespace lockstep

#include "sides/old_side.hpp"

#include <fmt/format.h>

#include "base/process/progress.hpp"
#include "build/kept_worker.hpp"
#include "build/option_defaults.hpp"
#include "measure/command_probe.hpp"
#include "measure/layouts.hpp"
#include "measure/used_files.hpp"
#include "sides/commit_tree.hpp"
#include "sides/recorded_side.hpp"
#include "sides/setups.hpp"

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

BuildOrder order_for_ref(const OldSideSpec& spec, const Origin& origin) {
  if (!origin.repository) {
    throw Error(ExitCode::usage,
                "--against needs a git repository, and none was found" + why_no_repository(),
                "Run it inside the checkout that the worker was built from.");
  }
  BuildOrder order{origin.repository->require_commit(spec.ref), origin.recipe};
  if (origin.recipe.empty() && spec.like.is_command()) {
    throw Error(ExitCode::usage, "with a command, --against needs --build",
                "Say how to build a checkout. If there is nothing to build: --build true.");
  }
  if (origin.recipe.empty()) {
    throw Error(
        ExitCode::usage,
        fmt::format("{} is not in a CMake build of this repository", spec.like.worker.string()),
        "Say how to build a checkout with --build 'COMMAND'.");
  }
  if (!origin.recipe.command.empty()) return order;
  order.recipe.cmake_options = with_presets_of(order.commit, *origin.repository, origin.recipe);
  order.own_defaults = may_have_other_defaults(*origin.repository, order.commit);
  return order;
}

/// `lack` says why the kept worker will not do.
BuildOrder order_for_baseline(const OldSideSpec& spec, const Origin& origin,
                              const std::string& lack) {
  Baseline baseline = spec.baseline.value().baseline;
  if (!spec.hints.command.empty()) baseline.recipe = origin.recipe;
  if (const auto obstacle = rebuild_obstacle(baseline); obstacle || !origin.repository) {
    throw Error(
        ExitCode::failed,
        lack + ", and it cannot be rebuilt: " + obstacle.value_or("this is not a git checkout"),
        "Record the baseline again, from a clean git checkout.");
  }
  try {
    origin.repository->require_commit(baseline.commit);
  } catch (const Error& error) {
    throw Error(ExitCode::failed, lack + ", and its commit " + error.what(), error.next_step());
  }
  BuildOrder order = recorded_order(baseline, origin);
  order.context = toolchain_of(baseline.run.fingerprint);
  return order;
}

Origin origin_of(const OldSideSpec& spec) {
  return trace_origin(spec.like.worker, spec.hints,
                      spec.baseline ? spec.baseline->path.parent_path() : ".");
}

Side with_its_settings(const OldSideSpec& spec, const Origin& origin) {
  Side side = spec.like;
  if (spec.baseline) {
    side.environment =
        recorded_settings(spec.baseline->baseline, side.environment, spec.own_settings, origin);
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

std::string description_of(const OldSideSpec& spec, const BuildOrder& order) {
  if (!spec.baseline) return fmt::format("{}, built from commit {:.12}", spec.ref, order.commit);
  return !spec.like.is_command()
             ? fmt::format("the baseline's worker, rebuilt from commit {:.12}", order.commit)
             : fmt::format("the command, in a build of the baseline's commit {:.12}", order.commit);
}

void require_own_files(const CommitTree& tree, const ProbedSide& probed, const OldSideSpec& spec,
                       const Selection& selection) {
  const UsedFiles used = files_used_by(probed, selection);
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

}  // namespace

OldSide resolve_old_side(const OldSideSpec& spec, const ProbedSide& today,
                         const Selection& selection) {
  const Origin origin = origin_of(spec);
  const Side like = with_its_settings(spec, origin);
  std::string lack = lack_of_side(spec);
  if (const std::optional<KeptWorker> kept = kept_worker_of(spec)) {
    const Baseline& baseline = spec.baseline->baseline;
    Side side = like;
    side.worker = kept->executable;
    side.library_folder = kept->library_folder;
    ProbedSide probed = probe_kept(side, kept);
    const auto changed = changed_since_recorded(baseline, files_used_by(probed, selection), origin,
                                                !rebuild_obstacle(baseline));
    if (!changed) {
      return {std::move(probed),
              "the baseline's worker, kept on " + baseline.recorded.front().substr(0, 10)};
    }
    lack = fmt::format("the baseline's worker uses {}, which has changed", changed->string());
    if (!is_inside(*changed, origin.root) && !is_inside(*changed, origin.build_folder)) {
      throw Error(ExitCode::failed, lack + ", and which no rebuild would bring back",
                  "Put back what was recorded. If the change is meant, record again.");
    }
    announce(lack);
  }

  BuildOrder order =
      spec.baseline ? order_for_baseline(spec, origin, lack) : order_for_ref(spec, origin);
  if (!spec.baseline) order.context = toolchain_of(today.fingerprint);
  CommitTree tree(origin, order, {spec.like.options.may_build});
  const UsedFiles used_today = files_used_by(today, selection);
  order.all_targets = tree.lacks_build_output(without_linked(used_today, today));
  if (order.all_targets) tree = CommitTree(origin, order, {spec.like.options.may_build});
  tree.share_inputs(used_today);

  ProbedSide probed = probe(tree.side_like(like));
  if (like.is_command()) {  // The checkout's place is no difference between the sides.
    for (const auto& [name, value] : facts_of_command(like))
      probed.fingerprint.software[name] = value;
  }
  if (spec.baseline) require_recorded_build(spec.baseline->baseline, tree, probed.fingerprint);
  require_own_files(tree, probed, spec, selection);
  return {std::move(probed), description_of(spec, order)};
}

OldSide build_old_side(const OldSideSpec& spec, bool with_layouts) {
  if (kept_worker_of(spec)) return {};
  const Origin origin = origin_of(spec);
  const BuildOrder order = spec.baseline ? order_for_baseline(spec, origin, lack_of_side(spec))
                                         : order_for_ref(spec, origin);
  OldSide built{{}, description_of(spec, order)};
  built.probed.side = CommitTree(origin, order, {spec.like.options.may_build}).side_like(spec.like);
  if (!spec.like.is_command() && with_layouts && built.probed.is_linked)
    layouts_for(built.probed.side);
  return built;
}

std::optional<std::string> rebuild_obstacle(const Baseline& baseline) {
  if (baseline.commit.empty()) return "it was not built from a git commit";
  if (baseline.dirty) return "it was built with uncommitted changes";
  if (!baseline.recipe.empty()) return std::nullopt;
  if (baseline.worker_name.empty()) return "no --build says how to build the program";
  return "it is not in a CMake build folder, and no --build was given";
}

bool has_only_figures(const Baseline& baseline, const BuildHints& hints) {
  return baseline.worker_name.empty() && baseline.recipe.empty() && hints.command.empty();
}

}  // namespace lockstep

#include "workflows/old_side.hpp"

#include <fmt/core.h>

#include "builds/rebuild.hpp"
#include "support/error.hpp"

namespace lockstep {
namespace {

ProbedSide probe_kept(const KeptWorker& kept, const Side& like, const Settings& settings) {
  ProbedSide probed = probe(side_of(kept, like), settings);
  if (const auto stray = stray_library(kept, probed.library_paths)) {
    throw Error(ExitCode::failed,
                fmt::format("the old worker loads {} instead of its own copy", stray->string()),
                "Give that library a SONAME, or link it statically.");
  }
  return probed;
}

/// The compiler, Kokkos and MPI of today's build. An earlier rebuild holds only while they do.
std::string toolchain_of(const Fingerprint& print) {
  std::string toolchain;
  for (const auto& [name, value] : print.software) {
    if (name.starts_with("compiler") || name.starts_with("kokkos.") || name == "mpi" ||
        name == "cuda.toolkit") {
      toolchain += value + "\n";
    }
  }
  return toolchain;
}

KeptWorker build(const Repository& repository, const BuildOrder& order, const Settings& settings) {
  const auto announce = [&](const std::string& line) { settings.progress(line, true); };
  return build_worker(repository, order, announce);
}

/// A rebuild against today's Kokkos would measure the same as today's worker, whatever Kokkos did.
void require_recorded_kokkos(const Baseline& baseline, const Fingerprint& rebuilt) {
  for (const Difference& change : differences(baseline.fingerprint.software, rebuilt.software)) {
    if (!change.name.starts_with("kokkos.")) continue;
    throw Error(
        ExitCode::absent,
        fmt::format("the rebuilt worker has {} '{}', but the baseline has '{}'", change.name,
                    change.new_value, change.old_value),
        "Install the recorded Kokkos where the baseline's build options say, or record again.");
  }
}

}  // namespace

std::optional<std::string> rebuild_obstacle(const Baseline& baseline) {
  if (baseline.commit.empty()) return "it was not built from a git commit";
  if (baseline.dirty) return "it was built with uncommitted changes";
  if (baseline.recipe.empty()) return "it is not in a CMake build folder, and no --build was given";
  return std::nullopt;
}

OldSide baseline_side(const StoredBaseline& stored, const Side& like, const BuildHints& hints,
                      const Settings& settings) {
  Baseline baseline = stored.baseline;
  const std::string date = baseline.recorded.front().substr(0, 10);
  if (const auto kept = find_kept_worker(baseline.worker_id, baseline.worker_name)) {
    return {probe_kept(*kept, like, settings), "the baseline's worker, kept on " + date};
  }

  const Origin origin = trace_origin(like.worker, hints, stored.path.parent_path());
  if (!hints.command.empty()) baseline.recipe = origin.recipe;
  if (const auto obstacle = rebuild_obstacle(baseline); obstacle || !origin.repository) {
    throw Error(ExitCode::absent,
                "the cache lacks the worker, and it cannot be rebuilt: " +
                    obstacle.value_or("this is not a git checkout"),
                "Record the baseline again, from a clean git checkout.");
  }
  const BuildOrder order{baseline.commit, baseline.recipe, like.environment,
                         toolchain_of(baseline.fingerprint)};
  ProbedSide rebuilt = probe_kept(build(*origin.repository, order, settings), like, settings);
  try {
    require_recorded_kokkos(baseline, rebuilt.fingerprint);
  } catch (const Error&) {
    forget_build(order);  // So that installing that Kokkos helps.
    throw;
  }
  return {std::move(rebuilt),
          fmt::format("the baseline's worker, rebuilt from commit {:.12}", baseline.commit)};
}

BuiltSide build_commit(const std::string& ref, const Side& like, const Fingerprint& today,
                       const BuildHints& hints, const Settings& settings) {
  const Origin origin = trace_origin(like.worker, hints, ".");
  if (!origin.repository) {
    throw Error(ExitCode::usage, "--against needs a git repository, and none was found",
                "Run it inside the checkout that the worker was built from.");
  }
  const std::string commit = origin.repository->require_commit(ref);
  if (origin.recipe.empty()) {
    throw Error(ExitCode::usage,
                fmt::format("{} is not in a CMake build of this repository", like.worker.string()),
                "Say how to build a checkout with --build 'COMMAND'.");
  }
  const BuildOrder order{commit, origin.recipe, like.environment, toolchain_of(today)};
  return {build(*origin.repository, order, settings),
          fmt::format("{}, built from commit {:.12}", ref, commit)};
}

Side side_of(const KeptWorker& kept, Side like) {
  like.worker = kept.executable;
  like.library_folder = kept.library_folder;
  return like;
}

OldSide commit_side(const std::string& ref, const Side& like, const Fingerprint& today,
                    const BuildHints& hints, const Settings& settings) {
  const BuiltSide built = build_commit(ref, like, today, hints, settings);
  return {probe_kept(built.kept, like, settings), built.description};
}

}  // namespace lockstep

#include "workflows/old_side.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "builds/rebuild.hpp"
#include "measure/command_probe.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workflows/setups.hpp"

namespace lockstep {
namespace {

/// The compiler, Kokkos and MPI of today's build. An earlier rebuild holds only while they do.
Facts toolchain_of(const Fingerprint& print) {
  Facts toolchain;
  for (const auto& [name, value] : print.software) {
    if (name.starts_with("compiler") || name.starts_with("kokkos.") || name == "mpi" ||
        name == "cuda.toolkit") {
      toolchain[name] = value;
    }
  }
  return toolchain;
}

KeptWorker build(const BuildJob& job, const Settings& settings) {
  const Build made = obtain_build(job, policy_of(settings));
  if (made.worker) return *made.worker;
  throw Error(ExitCode::failed, job.description + " " + made.trouble,
              made.state == Build::State::broken
                  ? "If it has to be built another way, say how with --build."
                  : "");
}

BuildJob rebuild_job(const StoredBaseline& stored, const Side& like, const BuildHints& hints,
                     const Settings& settings) {
  Baseline baseline = stored.baseline;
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
  return worker_job(*origin.repository, order, policy_of(settings));
}

/// A commit's whole checkout, built, for a command to run in.
fs::path build_checkout(const Repository& repository, const std::string& commit,
                        const std::string& command, const Settings& settings) {
  const BuildPolicy policy = policy_of(settings);
  const BuildJob job =
      checkout_job(repository, repository.require_commit(commit), command, {}, policy);
  const Build made = obtain_build(job, policy);
  if (made.state == Build::State::built) return made.checkout;
  throw Error(ExitCode::failed, job.description + " " + made.trouble);
}

/// Today's command, with every path into today's tree turned to the other's.
Side command_at(const std::string& commit, const Recipe& recipe, Side side,
                const Settings& settings) {
  const Repository repository = Repository::here("the old side");
  const fs::path checkout = build_checkout(repository, commit, recipe.command, settings);
  const auto turn = [&](std::string& text) {
    text = replace_all(text, repository.root().string() + "/", checkout.string() + "/");
  };
  turn(side.command);
  std::ranges::for_each(side.launcher, turn);
  for (auto& setting : side.environment) turn(setting.second);
  side.directory = checkout / fs::current_path().lexically_relative(repository.root());
  fs::create_directories(side.directory);
  return side;
}

Side baseline_command(const Baseline& recorded, const Side& like, const BuildHints& hints,
                      const Settings& settings) {
  Baseline baseline = recorded;
  if (!hints.command.empty()) baseline.recipe.command = hints.command;
  if (const auto obstacle = rebuild_obstacle(baseline)) {
    throw Error(ExitCode::absent, *obstacle,
                "To compare live, record with --build, from a clean git checkout.");
  }
  return command_at(baseline.commit, baseline.recipe, like, settings);
}

/// The checkout's place is no difference between the sides.
ProbedSide probe_like(const Side& side, const Side& like, const Settings& settings) {
  ProbedSide probed = probe(side, settings);
  for (const auto& [name, value] : facts_of_command(like))
    probed.fingerprint.software[name] = value;
  return probed;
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
  if (!baseline.recipe.empty()) return std::nullopt;
  if (baseline.worker_name.empty()) return "no --build says how to build the program";
  return "it is not in a CMake build folder, and no --build was given";
}

void build_baseline(const StoredBaseline& stored, const Side& like, const BuildHints& hints,
                    const Settings& settings) {
  const Baseline& baseline = stored.baseline;
  if (!like.command.empty()) {
    baseline_command(baseline, like, hints, settings);
  } else if (!find_kept_worker(baseline.worker_id, baseline.worker_name, KeptFor::baseline)) {
    build(rebuild_job(stored, like, hints, settings), settings);
  }
}

OldSide baseline_side(const StoredBaseline& stored, const Side& like, const BuildHints& hints,
                      const Settings& settings) {
  const Baseline& baseline = stored.baseline;
  if (!like.command.empty()) {
    return {
        probe_like(baseline_command(baseline, like, hints, settings), like, settings),
        fmt::format("the command, in a build of the baseline's commit {:.12}", baseline.commit)};
  }
  const std::string date = baseline.recorded.front().substr(0, 10);
  if (const auto kept =
          find_kept_worker(baseline.worker_id, baseline.worker_name, KeptFor::baseline)) {
    return {probe_kept(side_of(*kept, like), kept, settings),
            "the baseline's worker, kept on " + date};
  }

  const BuildJob job = rebuild_job(stored, like, hints, settings);
  const KeptWorker worker = build(job, settings);
  ProbedSide rebuilt = probe_kept(side_of(worker, like), worker, settings);
  try {
    require_recorded_kokkos(baseline, rebuilt.fingerprint);
  } catch (const Error&) {
    forget_build(job);  // So that installing that Kokkos helps.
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
  const std::string description = fmt::format("{}, built from commit {:.12}", ref, commit);
  if (!like.command.empty()) {
    if (!origin.recipe.empty())
      return {command_at(commit, origin.recipe, like, settings), {}, description};
    throw Error(ExitCode::usage, "with a command, --against needs --build",
                "Say how to build a checkout. If there is nothing to build: --build true.");
  }
  if (origin.recipe.empty()) {
    throw Error(ExitCode::usage,
                fmt::format("{} is not in a CMake build of this repository", like.worker.string()),
                "Say how to build a checkout with --build 'COMMAND'.");
  }
  const BuildOrder order{commit, origin.recipe, like.environment, toolchain_of(today)};
  const KeptWorker kept =
      build(worker_job(*origin.repository, order, policy_of(settings)), settings);
  return {side_of(kept, like), kept, description};
}

Side side_of(const KeptWorker& kept, Side like) {
  like.worker = kept.executable;
  like.library_folder = kept.library_folder;
  return like;
}

OldSide commit_side(const std::string& ref, const Side& like, const Fingerprint& today,
                    const BuildHints& hints, const Settings& settings) {
  const BuiltSide built = build_commit(ref, like, today, hints, settings);
  return {built.kept ? probe_kept(built.side, built.kept, settings)
                     : probe_like(built.side, like, settings),
          built.description};
}

}  // namespace lockstep

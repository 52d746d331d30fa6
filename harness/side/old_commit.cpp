#include "side/old_commit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/cmake_targets.hpp"
#include "build/link_command.hpp"
#include "build/option_defaults.hpp"

namespace lockstep {
namespace {

/// Returns the commit, and says in `old` how it was chosen.
std::string choose_commit(const CommitRequest& request, const Repository& repository,
                          OldCommit& old) {
  const std::string named = repository.require_commit(request.ref);
  const std::optional<std::string> fork =
      request.at_fork_point ? repository.fork_point({named}) : named;
  if (!fork) {
    old.notes.push_back(warning(
        fmt::format("this clone has no commit that HEAD and {0} share, so {0} itself is the old "
                    "side. Fetch the whole history to compare with the fork point.",
                    request.ref)));
  }
  std::string commit = fork.value_or(named);
  old.description = commit == named ? request.ref : "the fork point from " + request.ref;
  old.is_todays = commit == repository.find_commit("HEAD") && !repository.is_dirty();
  if (!old.is_todays || !request.at_fork_point) return commit;

  const std::optional<std::string> parent = repository.find_commit("HEAD^");
  if (!parent) {
    throw Error(ExitCode::absent,
                fmt::format("HEAD is on {}, and this clone has no commit before it to compare with",
                            request.ref),
                "If the clone is shallow, fetch the whole history.");
  }
  old.description = "the commit before, as HEAD is on " + request.ref;
  old.is_todays = false;
  return *parent;
}

void require_recipe(const LaunchSpec& today, const ProjectTree& project) {
  if (!project.recipe.empty()) return;
  if (today.is_command()) {
    throw Error(ExitCode::usage, "with a command, --against needs --build",
                "Say how to build a checkout. If there is nothing to build: --build true.");
  }
  throw Error(ExitCode::usage,
              fmt::format("{} is not in a CMake build of this repository", today.worker.string()),
              "Say how to build a checkout with --build 'COMMAND'.");
}

BuildRequest order_for(const std::string& commit, const LaunchSpec& today,
                       const ProjectTree& project) {
  BuildRequest order{commit, project.recipe};
  if (!project.recipe.command.empty()) return order;
  const Repository& repository = project.repository.value();
  order.recipe.cmake_options = with_presets_of(commit, repository, project.recipe);
  order.own_defaults = may_have_other_defaults(repository, commit);
  // CMake lists only what it links itself, and only for one configuration here.
  order.may_lack_worker =
      find_link_command(today.worker).has_value() &&
      cmake_cache_value(project.build_folder, "CMAKE_GENERATOR") != "Ninja Multi-Config";
  const fs::path lists =
      (fs::path(project.recipe.source_dir) / "CMakeLists.txt").lexically_normal();
  if (const auto earlier = repository.path_at(commit, lists); earlier && *earlier != lists)
    order.old_source_dir = earlier->parent_path();
  return order;
}

/// The program in the old build that today's goes on with, or nothing if today's is new.
std::optional<fs::path> program_like(const fs::path& todays, const fs::path& old_build,
                                     const fs::path& todays_build) {
  const std::set<std::string> targets = target_names(todays_build);
  std::map<std::string, fs::path> gone;
  std::optional<fs::path> moved;
  for (const CMakeProgram& program : programs_in(old_build)) {
    if (program.file == todays) return todays;
    // A namesake that today's build still has is another program.
    if (program.file.filename() == todays.filename() &&
        !(fs::exists(todays_build / program.file) &&
          find_link_command(todays_build / program.file)))
      moved = program.file;
    if (program.is_benchmark && !targets.contains(program.target))
      gone[program.file.filename()] = program.file;
  }
  if (moved || gone.empty()) return moved;
  // To take a renamed program for a new one would let it pass unmeasured.
  std::vector<std::string> names;
  names.reserve(gone.size());
  for (const auto& each : gone) names.push_back(each.first);
  return gone.at(nearest(todays.filename(), names, PATH_MAX));
}

}  // namespace

OldCommit build_old_commit(const CommitRequest& request, const LaunchSpec& today,
                           const ProjectTree& project, const Properties& toolchain) {
  if (!project.repository) {
    throw Error(ExitCode::usage,
                "--against needs a git repository, and none was found" + why_no_repository(),
                "Run it inside the checkout that the worker was built from.");
  }
  OldCommit old;
  const std::string commit = choose_commit(request, *project.repository, old);
  old.description += fmt::format(", built from commit {:.12}", commit);
  require_recipe(today, project);
  BuildRequest order = order_for(commit, today, project);
  order.context = toolchain;
  const BuildPolicy policy{today.options.may_build};
  old.tree = std::make_shared<CommitTree>(project, order, policy);
  const fs::path build = old.tree->build_folder();

  const auto read_gates = [&] {
    const std::vector<CTestGate> todays = gates_in(project.build_folder);
    old.has_known_gates =
        !build.empty() && std::ranges::count(todays, request.gate, &CTestGate::name) > 0;
    if (!old.has_known_gates) return;
    GatePairs pairs = pair_gates(gates_in(old.tree->build_folder()), todays, request.dropped_gates);
    if (pairs.old_gates.contains(request.gate)) old.gate = pairs.old_gates.at(request.gate);
    old.lost_gates = std::move(pairs.lost);
  };
  read_gates();
  if (!order.may_lack_worker) return old;

  std::optional<fs::path> program;
  if (old.gate && is_inside(old.gate->worker, build)) {
    program = old.gate->worker.lexically_relative(build);
  } else {
    program = program_like(order.recipe.worker, build, project.build_folder);
    // Where gates are known, they have been paired, so a program that is gone is not this one.
    if (program && old.has_known_gates && program->filename() != today.worker.filename())
      program.reset();
  }
  if (program && *program != order.recipe.worker) {
    order.recipe.worker = *program;
    old.description += ", where it is " + order.recipe.worker;
    old.tree = std::make_shared<CommitTree>(project, order, policy);
    read_gates();  // Their paths lead into the new checkout.
  }
  old.has_program = program && fs::is_regular_file(old.tree->worker());
  return old;
}

}  // namespace lockstep

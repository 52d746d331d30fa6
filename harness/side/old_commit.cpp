#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/cmake_targets.hpp"
#include "build/link_command.hpp"
#include "build/option_defaults.hpp"
#include "side/recorded_side.hpp"
#include "side/sources.hpp"

namespace lockstep {
namespace {

/// Returns the commit, and says in `description` how it was chosen.
std::string choose_commit(const FromCommit& request, const Repository& repository, OldCommit& old,
                          std::string& description) {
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
  description = commit == named ? request.ref : "the fork point from " + request.ref;
  old.is_todays = commit == repository.find_commit("HEAD") && !repository.is_dirty();
  if (!old.is_todays || !request.at_fork_point) return commit;

  const std::optional<std::string> parent = repository.find_commit("HEAD^");
  if (!parent) {
    throw Error(ExitCode::absent,
                fmt::format("HEAD is on {}, and this clone has no commit before it to compare with",
                            request.ref),
                "If the clone is shallow, fetch the whole history.");
  }
  description = "the commit before, as HEAD is on " + request.ref;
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

BuildRequest request_for(const std::string& commit, const LaunchSpec& today,
                         const ProjectTree& project) {
  BuildRequest order{commit, project.recipe, {}, Submodules::as_here};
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

void read_gates(OldCommit& old, const CommitTree& tree, const FromCommit& source) {
  const std::vector<CTestGate> todays = gates_in(tree.today().build_folder);
  old.has_known_gates =
      !tree.build_folder().empty() && std::ranges::count(todays, source.gate, &CTestGate::name) > 0;
  if (!old.has_known_gates) return;
  GatePairs pairs = pair_gates(gates_in(tree.build_folder()), todays, source.dropped_gates);
  if (pairs.old_gates.contains(source.gate)) old.gate = pairs.old_gates.at(source.gate);
  old.lost_gates = std::move(pairs.lost);
}

/// The change may have moved, renamed or added the program, so this looks for the commit's own.
std::optional<fs::path> old_program(const OldCommit& old, const CommitTree& tree) {
  const fs::path build = tree.build_folder();
  if (old.gate && is_inside(old.gate->worker, build))
    return old.gate->worker.lexically_relative(build);
  const fs::path todays = tree.today().recipe.worker;
  const std::optional<fs::path> program = program_like(todays, build, tree.today().build_folder);
  // Where gates are known, they have been paired, so a program that is gone is not this one.
  return program && old.has_known_gates && program->filename() != todays.filename() ? std::nullopt
                                                                                    : program;
}

/// Stands for a program that the commit lacks. Every case of today's is then new.
Side without_cases(Side today) {
  today.cases.clear();
  if (today.figures) today.figures = run_of_kernels("", {});
  return today;
}

}  // namespace

Side side_from(const FromCommit& source, const SideSpec& spec) {
  const Side& today = *source.today;
  const ProjectTree project = project_of_program(today.launch.worker, source.flags, ".");
  if (!project.repository) {
    throw Error(ExitCode::usage,
                "--against needs a git repository, and none was found" + why_no_repository(),
                "Run it inside the checkout that the worker was built from.");
  }
  OldCommit old;
  std::string description;
  old.hash = choose_commit(source, *project.repository, old, description);
  description += fmt::format(", built from commit {:.12}", old.hash);
  require_recipe(today.launch, project);
  BuildRequest request = request_for(old.hash, today.launch, project);
  if (!today.figures) request.context = toolchain_of(today.fingerprint);

  const BuildPolicy policy{spec.launch.options.may_build};
  auto tree = std::make_shared<CommitTree>(project, request, policy);
  read_gates(old, *tree, source);
  if (request.may_lack_worker) {
    const std::optional<fs::path> program = old_program(old, *tree);
    if (program && *program != request.recipe.worker) {
      request.recipe.worker = *program;
      description += ", where it is " + request.recipe.worker;
      tree = std::make_shared<CommitTree>(project, request, policy);
      read_gates(old, *tree, source);  // Their paths lead into the new checkout.
    }
    old.has_program = program && fs::is_regular_file(tree->worker());
  }

  Side side{.launch = spec.launch, .tree = tree, .commit = old};
  SideSpec widened = spec;
  if (source.selection_for) widened.use.selection = source.selection_for(side);
  if (old.has_program) {
    // A gate that has moved finds its files where it ran then.
    const bool ran_in_checkout = old.gate && is_in_cache(fs::weakly_canonical(old.gate->directory));
    const fs::path directory =
        ran_in_checkout ? old.gate->directory.lexically_relative(tree->build_folder()) : "";
    side.tree.reset();
    side = start_in(std::move(tree), today, widened, {}, directory);
  } else {
    side = without_cases(today);
    description += ", which lacks this program";
  }
  side.description = description;
  side.commit = std::move(old);
  return side;
}

}  // namespace lockstep


#include <algorithm>
#include <climits>

#include <format>
#include <ranges>
#include "base/error.hpp"
#include "base/text.hpp"
#include "build/choice_inference.hpp"
#include "build/choices.hpp"
#include "build/cmake_files.hpp"
#include "build/link_command.hpp"
#include "build/recipe.hpp"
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
        std::format("this clone has no commit that HEAD and {0} share, so {0} itself is the old "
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
                std::format("HEAD is on {}, and this clone has no commit before it to compare with",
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
              std::format("{} is not in a CMake build of this repository", today.worker.string()),
              "Say how to build a checkout with --build 'COMMAND'.");
}

/// git cannot tell that a short file was renamed if it was also edited. So this gives the one file
/// of its type that the change has deleted from its folder.
std::optional<fs::path> replaced_by(const fs::path& name, const Repository& repository,
                                    const std::string& commit) {
  if (!repository.tracked_files().contains(repository.root() / name)) return std::nullopt;
  const fs::path alike = name.parent_path() / ("*" + name.extension().string());
  const auto deleted =
      repository.ask({"-c", "core.quotePath=false", "diff", "--name-only", "--diff-filter=D",
                      commit, "--", ":(glob)" + alike.string()});
  if (!deleted || deleted->size() != 1) return std::nullopt;
  return deleted->front();
}

/// A file that CMake was given comes from the commit, under the name that it has there. If the
/// commit lacks it, today's is taken for the user's choice at first.
void take_from_commit(const std::string& path, const ProjectTree& project, BuildRequest& request) {
  constexpr std::string_view prefix = "{checkout}/";
  if (!path.starts_with(prefix) || !fs::is_regular_file(expand(path, project.root))) return;
  const std::string name = path.substr(prefix.size());
  const Repository& repository = project.repository.value();
  std::optional<fs::path> earlier = repository.path_at(request.commit, name);
  if (!earlier) earlier = replaced_by(name, repository, request.commit);
  if (earlier) {
    if (*earlier != name) request.renamed_files[name] = *earlier;
  } else if (!is_inside(project.root / name, project.build_folder) ||
             project.build_folder == project.root) {
    request.untracked[name] = digest_of_file(project.root / name);
  }
}

BuildRequest request_for(const std::string& commit, const FromCommit& source,
                         const ProjectTree& project, const BuildPolicy& policy) {
  BuildRequest request{commit, project.recipe, {}, Submodules::as_here};
  if (!project.recipe.command.empty()) return request;

  const OtherChoices& other = source.other_choices;
  request.recipe.cmake_options = other.options;
  Choices& choices = request.choices = infer_choices(project, commit, policy);
  const auto is_dropped = [&](const std::string& file) {
    return other.dropped_files.contains(file);
  };
  std::erase_if(choices.initial_caches, is_dropped);
  std::erase_if(choices.options, [&](const auto& option) { return is_dropped(option.second); });
  if (other.preset) choices.preset = *other.preset;

  const fs::path source_dir = project.recipe.source_dir;
  std::vector<std::string> files = choices.initial_caches;
  if (choices.options.contains("CMAKE_TOOLCHAIN_FILE"))
    files.push_back(choices.options.at("CMAKE_TOOLCHAIN_FILE"));
  if (!choices.preset.empty())
    files.push_back(with_checkout(
        (project.root / source_dir / "CMakeUserPresets.json").lexically_normal(), project.root));
  for (const std::string& file : files) take_from_commit(file, project, request);

  request.may_lack_worker =
      find_link_command(project.program).has_value();  // CMake lists only what it links itself.
  const fs::path lists = (source_dir / "CMakeLists.txt").lexically_normal();
  if (const auto earlier = project.repository.value().path_at(commit, lists);
      earlier && *earlier != lists)
    request.old_source_dir = earlier->parent_path();
  return request;
}

/// Gives today's values of the settings that the commit has otherwise, though no one chose them.
Properties changed_defaults(const CommitTree& tree) {
  const CMakeCache today(tree.today().build_folder);
  const CMakeCache old(tree.build_folder());
  Properties changed;
  for (const auto& [name, entry] : today.entries) {
    const bool is_setting = (entry.type == "BOOL" || entry.type == "STRING") &&
                            !entry.value.contains('/') && !is_version_stamp(name);
    if (is_setting && today.can_be_chosen(name) && old.entries.contains(name) &&
        !tree.request().choices.options.contains(name) &&
        !is_same_choice(name, entry.value, old.value(name))) {
      changed[name] = entry.value;
    }
  }
  return changed;
}

/// Gives the one preset that the change has removed, which it has probably renamed.
std::string replaced_preset(const fs::path& old_source, const fs::path& todays_source) {
  std::vector<std::string> gone = preset_names(old_source);
  for (const std::string& name : preset_names(todays_source)) std::erase(gone, name);
  return gone.size() == 1 ? gone.front() : "";
}

/// If both sides got a toolchain file, an initial cache or a preset that the change adds, what it
/// does would not be measured.
std::optional<OtherChoices> without_additions(const CommitTree& tree) {
  const BuildRequest& request = tree.request();
  const ProjectTree& today = tree.today();
  OtherChoices other;
  std::vector<std::string> names;
  for (const auto& [name, content] : request.untracked) {
    if (!today.repository.value().tracked_files().contains(today.root / name)) continue;
    other.dropped_files.insert("{checkout}/" + name);
    names.push_back(name);
  }
  const std::string& preset = request.choices.preset;
  const fs::path source =
      tree.checkout() / request.old_source_dir.value_or(today.recipe.source_dir);
  if (!preset.empty() && !preset_variables(source, preset)) {
    other.preset = replaced_preset(source, today.root / today.recipe.source_dir);
    names.push_back("the preset " + preset);
  }
  if (names.empty()) return std::nullopt;

  // Without a type, the old side would not be optimised, and any change would pass.
  const std::string type = cmake_cache_value(today.build_folder, "CMAKE_BUILD_TYPE");
  if (!type.empty()) other.options["CMAKE_BUILD_TYPE"] = type;
  other.doubt = "The change adds " + join(names, " and ") + ", which your build uses.";
  other.reading = other.preset.value_or("").empty()
                      ? "the old side is configured without that"
                      : "the old side has its own preset " + other.preset.value_or("");
  return other;
}

void note_configuration(OldCommit& old, const CommitTree& tree) {
  const Choices& choices = tree.request().choices;
  if (tree.build_folder().empty()) return;
  old.configuration = describe(choices, tree.today().repository);
  const Properties changed = changed_defaults(tree);
  if (!choices.is_complete && !changed.empty()) {
    old.other_choices.push_back(
        {std::format("The build folder does not tell whether you chose {}.",
                     join({std::from_range, changed | std::views::keys}, ", ")),
         "you did", changed});
  }
  const std::optional<OtherChoices> without = without_additions(tree);
  if (without) old.other_choices.push_back(*without);
  std::vector<std::string> parts;
  for (const auto& [name, value] : changed) {
    const auto shown = [&, &name = name](const std::string& each) {
      return value_for_storing(name, each, tree.today().repository);
    };
    parts.push_back(std::format("{} from '{}' to '{}'", name, trim(shown(tree.option(name))),
                                trim(shown(value))));
  }
  if (!parts.empty())
    old.notes.emplace_back("The change alters these CMake settings: " + join(parts, ", ") + ".");
  for (const auto& [name, earlier] : tree.request().renamed_files)
    old.notes.emplace_back(
        std::format("The old side got its own {} for {}.", fs::path(earlier).string(), name));
  for (const auto& [name, content] : tree.request().untracked) {
    if (without && without->dropped_files.contains("{checkout}/" + name)) continue;
    old.notes.emplace_back(std::format(
        "git does not track {}, so it counts as your choice, and both sides got it.", name));
  }
}

/// Gives the program in the old build that today's continues, or nothing if today's is new.
std::optional<fs::path> program_like(const CommitTree& tree) {
  const ProjectTree& today = tree.today();
  fs::path todays = today.recipe.worker;
  const std::set<std::string> targets = target_names(today.build_folder);
  const std::string manifest = find_link_command(today.program).value().manifest;
  std::map<std::string, fs::path> gone;
  std::optional<fs::path> moved;
  for (const CMakeProgram& program : programs_in(tree.build_folder())) {
    const fs::path name = name_of_program((tree.build_folder() / program.file).lexically_normal(),
                                          tree.build_folder(), tree.checkout());
    if (name == todays) return todays;
    if (!program.configuration.empty() && manifest != "build-" + program.configuration + ".ninja")
      continue;
    // A namesake that today's build still has is another program.
    const fs::path namesake = today.build_folder / expand(name, today.root);
    if (name.filename() == todays.filename() &&
        !(fs::exists(namesake) && find_link_command(namesake)))
      moved = name;
    if (program.is_benchmark && !targets.contains(program.target)) gone[name.filename()] = name;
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
      !tree.build_folder().empty() && std::ranges::contains(todays, source.gate, &CTestGate::name);
  if (!old.has_known_gates) return;
  GatePairs pairs = pair_gates(gates_in(tree.build_folder()), todays, source.dropped_gates);
  if (pairs.old_gates.contains(source.gate)) old.gate = pairs.old_gates.at(source.gate);
  old.lost_gates = std::move(pairs.lost);
}

/// The change may have moved, renamed or added the program, so this looks for the commit's own.
std::optional<fs::path> old_program(const OldCommit& old, const CommitTree& tree) {
  // A build of several configurations notes its gates for each, so only the file's name counts
  // there.
  const bool is_multi_config =
      cmake_cache_value(tree.build_folder(), "CMAKE_GENERATOR") == "Ninja Multi-Config";
  if (old.gate && is_multi_config) {
    const std::vector<CMakeProgram> programs = programs_in(tree.build_folder());
    fs::path beside =
        fs::path(tree.today().recipe.worker).replace_filename(old.gate->worker.filename());
    if (std::ranges::contains(programs, beside, &CMakeProgram::file)) return beside;
  } else if (old.gate && is_in_cache(old.gate->worker)) {
    return name_of_program(old.gate->worker, tree.build_folder(), tree.checkout());
  }
  const fs::path todays = tree.today().recipe.worker;
  const std::optional<fs::path> program = program_like(tree);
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
  description += std::format(", built from commit {:.12}", old.hash);
  require_recipe(today.launch, project);
  const BuildPolicy policy{spec.launch.options.may_build};
  BuildRequest request = request_for(old.hash, source, project, policy);
  if (!today.figures) request.context = toolchain_of(today.fingerprint);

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

  note_configuration(old, *tree);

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

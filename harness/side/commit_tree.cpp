#include "side/commit_tree.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "build/dependencies.hpp"
#include "build/libraries.hpp"
#include "build/link_command.hpp"
#include "side/project_files.hpp"

namespace lockstep {
namespace {

bool is_own_file(const fs::path& file) {
  std::error_code unreadable;
  return fs::exists(file, unreadable) && is_in_cache(fs::canonical(file, unreadable));
}

/// Tools keep files for themselves in hidden folders such as .venv, and in TMPDIR.
bool is_scratch_file(const fs::path& file, const fs::path& root) {
  const auto is_hidden = [](const fs::path& part) {
    return part != ".." && part.string().starts_with('.');
  };
  const auto holds_it = [&](const fs::path& folder) {
    return !folder.empty() && is_inside(file, fs::weakly_canonical(folder)) &&
           !is_inside(root, fs::weakly_canonical(folder));
  };
  return std::ranges::any_of(file.lexically_relative(root), is_hidden) ||
         holds_it(environment_value("TMPDIR")) || holds_it(cache_folder());
}

const fs::file_time_type start_of_run = fs::file_time_type::clock::now();

/// Today's side may have made a file in an earlier launch, and only read it in the traced one.
bool is_made_by_this_run(const fs::path& file) {
  std::error_code gone;
  const fs::file_time_type written = fs::last_write_time(file, gone);
  return written > start_of_run && written <= fs::file_time_type::clock::now();
}

/// The side gets it as if it came with its environment, and not from the user's word.
void set_unasked(LaunchSpec& side, const std::string& name, const std::string& value) {
  if (!side.environment.contains(name)) side.from_modules.insert(name);
  side.environment[name] = value;
}

void translate_environment(LaunchSpec& side, const TreeMap& map) {
  for (auto& setting : side.environment) setting.second = map.translate(setting.second);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    const std::string name = setting.substr(0, setting.find('='));
    const std::string value = environment_value(name.c_str());
    const bool stays =
        name == "HOME" || name == "TMPDIR" || name == "_" || name == "LOCKSTEP_CACHE";
    if (stays || side.environment.contains(name)) continue;
    if (const std::string turned = map.translate(value); turned != value)
      set_unasked(side, name, turned);
  }
}

/// LD_LIBRARY_PATH goes before a RUNPATH, and may lead to where today's build is installed.
void put_own_libraries_first(LaunchSpec& side) {
  const std::string others = EnvironmentChange{side.environment, {}, {}}.value("LD_LIBRARY_PATH");
  if (others.empty()) return;
  std::set<std::string> folders;
  for (const auto& [name, path] : own_libraries(side.worker, {{"LD_LIBRARY_PATH", ""}})) {
    if (is_own_file(path)) folders.insert(fs::path(path).parent_path().string() + ":");
  }
  set_unasked(side, "LD_LIBRARY_PATH", join({folders.begin(), folders.end()}, "") + others);
}

BuildRequest beside(const ProjectTree& today, BuildRequest request) {
  request.build_folder = today.build_folder;
  request.neighbours = neighbours_of(today);
  return request;
}

Build require_build(const BuildJob& job, const BuildRequest& request, const BuildPolicy& policy) {
  Build build = obtain_build(job, policy);
  if (build.state == Build::State::built) {
    build.checkout = fs::canonical(build.checkout);
    return build;
  }
  std::string next_step = "If it has to be built another way, say how with --build.";
  if (build.state == Build::State::missing) {
    next_step = request.all_targets ? "That builds only the worker, which needs more of its build: "
                                      "see to it with add_dependencies."
                                    : "";
  }
  throw BuildError(build, job.description + " " + build.problem, next_step);
}

/// A command of the user's may build in another folder than today's.
TreeMap map_to(const PrivateTree& tree, const ProjectTree& today, const Recipe& recipe) {
  if (recipe.command.empty() || today.build_folder.empty()) return tree.map();
  TreeMap map;
  map.add(today.root, tree.checkout());
  map.add(today.build_folder,
          cmake_build_folder(worker_in(tree, recipe)).value_or(tree.checkout()));
  return map;
}

}  // namespace

CommitTree::CommitTree(ProjectTree today, BuildRequest request, const BuildPolicy& policy)
    : today_(std::move(today)),
      request_(beside(today_, std::move(request))),
      job_(commit_job(repository(), request_, policy)),
      build_(require_build(job_, request_, policy)),
      tree_(build_.checkout, today_.root, today_.build_folder),
      map_(map_to(tree_, today_, request_.recipe)),
      lease_(std::in_place, tree_.sandbox()) {
  if (request_.submodules == Submodules::as_here) tracked_today_ = repository().tracked_files();
}

fs::path CommitTree::worker() const {
  return request_.recipe.worker.empty() ? fs::path() : worker_in(tree_, request_.recipe);
}

fs::path CommitTree::build_folder() const {
  return request_.recipe.command.empty() ? tree_.build_folder() : fs::path();
}

LaunchSpec CommitTree::counterpart_of(LaunchSpec launch) const {
  launch.worker = worker();
  launch.command = map_.translate(launch.command);
  for (std::string& word : launch.options.arguments) word = map_.translate(word);
  for (std::string& word : launch.launcher) {
    std::error_code is_none;
    const bool is_searched_for = &word == &launch.launcher.front() && !word.contains('/');
    word = map_.translate(!is_searched_for && fs::is_regular_file(word, is_none)
                              ? fs::absolute(word).string()
                              : word);
  }
  launch.directory = map_.counterpart(fs::current_path()).value_or(fs::current_path());
  fs::create_directories(launch.directory);
  translate_environment(launch, map_);
  if (!launch.is_command()) put_own_libraries_first(launch);
  return launch;
}

bool CommitTree::lacks_build_output(const UsedFiles& today) const {
  return request_.recipe.command.empty() &&
         std::ranges::any_of(today.read, [&](const fs::path& file) {
           const std::optional<fs::path> own = map_.counterpart(file);
           return own && is_inside(file, today_.build_folder) && !tracked_today_.contains(file) &&
                  !is_own_file(*own);
         });
}

std::map<fs::path, fs::path> CommitTree::inputs_to_copy(const UsedFiles& today) const {
  std::map<fs::path, fs::path> originals;
  const fs::path parent = today_.root.parent_path();
  const fs::path nearby = parent.parent_path().has_relative_path() ? parent.parent_path() : parent;
  for (const fs::path& file : today.read) {
    std::optional<fs::path> own = map_.counterpart(file);
    // What lies beside the repository may be named as ../NAME.
    if (!own && !is_in_cache(file) && !belongs_to_system(file) && is_inside(file, nearby))
      own = tree_.mirror_of(file);
    if (!own || tracked_today_.contains(file) || is_own_file(*own) || is_elf(file) ||
        is_made_by_this_run(file))
      continue;
    // The commit may have a link of its own there, which leads out of the checkout.
    std::error_code is_none;
    if (!fs::is_symlink(*own, is_none) && is_in_cache(fs::weakly_canonical(*own)))
      originals[fs::weakly_canonical(*own)] = file;
  }
  return originals;
}

void CommitTree::copy_inputs(const UsedFiles& today) {
  if (!inputs_to_copy(today).empty()) lease_->make_exclusive();
  originals_ = inputs_to_copy(today);
  for (const auto& [copy, original] : originals_) {
    fs::create_directories(copy.parent_path());
    fs::copy_file(original, copy);  // A link would let the old program write to the user's file.
  }
  std::error_code is_there;
  for (const fs::path& file : today.written) {
    if (const auto own = map_.counterpart(file))
      fs::create_directories(own->parent_path(), is_there);
    map_.add_output(file);
  }
}

UsedFiles CommitTree::with_originals(UsedFiles used) const {
  for (const auto& [copy, original] : originals_) {
    if (used.read.erase(copy) > 0) used.read.insert(original);
  }
  return used;
}

OtherTree CommitTree::todays_tree(const UsedFiles& used_today, const Properties& recorded) const {
  OtherTree todays{"today's ", map_, tracked_today_};
  todays.own_folder = tree_.sandbox();
  todays.next_step = std::string(
                         "Have the project find it by a path within the repository. If no commit "
                         "builds it, move it out of the repository.") +
                     (recorded.empty() ? "" : " If the change is meant, record again.");
  const auto is_in_tree = [this](const fs::path& file) {
    return map_.counterpart(file) && !is_scratch_file(file, today_.root);
  };
  std::ranges::copy_if(used_today.written, std::inserter(todays.exclusive, todays.exclusive.end()),
                       is_in_tree);
  for (const BuildAction& action : actions_behind(today_.program))
    todays.exclusive.insert(action.output);

  // A file that today's side writes too is its output, which the user expects to be replaced.
  todays.is_protected = [=](const fs::path& file) {
    return is_in_tree(file) && !used_today.written.contains(file);
  };
  todays.claims = [this, recorded,
                   own_binaries = binaries_in(todays.own_folder)](const fs::path& file) {
    for (const auto& [name, path] : recorded.empty() ? std::map<std::string, fs::path>()
                                                     : project_files({{file}, {}, {}}, today_)) {
      if (recorded.contains(name) && recorded.at(name) != digest_of_file(path)) return true;
    }
    if (!is_users_binary(file)) return false;
    if (const auto namesake = own_binaries.find(file.filename()); namesake != own_binaries.end()) {
      return digest_of_file(file) != digest_of_file(namesake->second);
    }
    // Without CMake's word on where a build goes, any binary may be today's but a tool's, as in
    // .venv.
    return today_.build_folder.empty()
               ? map_.counterpart(file) && !is_scratch_file(file, today_.root)
               : is_inside(file, today_.build_folder);
  };
  return todays;
}

UsedFiles CommitTree::files_of_build() const {
  UsedFiles used{{}, {}, {build_.outputs.begin(), build_.outputs.end()}};
  for (const BuildInput& input : build_.inputs) used.read.insert(input.path);
  return used;
}

Properties CommitTree::dependencies() const {
  std::set<fs::path> inputs = inputs_of(actions_behind(worker()));
  if (inputs.empty()) {
    for (const BuildInput& input : build_.inputs) inputs.insert(input.path);
  }
  return dependencies_among(
      inputs, Repository::holding({build_.checkout}).value(),
      worker().empty() ? fs::path() : build_folder_for(worker()).value_or(""));
}

std::string CommitTree::option(const std::string& name) const {
  return cmake_cache_value(build_folder().empty() ? worker().parent_path() : build_folder(), name);
}

}  // namespace lockstep

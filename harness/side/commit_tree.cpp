#include "side/commit_tree.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "build/dependencies.hpp"
#include "build/libraries.hpp"
#include "side/project_files.hpp"

namespace lockstep {
namespace {

bool is_own_file(const fs::path& file) {
  std::error_code unreadable;
  return fs::exists(file, unreadable) && is_in_cache(fs::canonical(file, unreadable));
}

bool has_hidden_part(const fs::path& path) {
  return std::ranges::any_of(path,
                             [](const fs::path& part) { return part.string().starts_with('.'); });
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

}  // namespace

CommitTree::CommitTree(ProjectTree today, BuildRequest order, const BuildPolicy& policy)
    : today_(std::move(today)), order_(std::move(order)) {
  const Repository& repository = today_.repository.value();
  order_.submodules = Submodules::as_here;
  order_.build_folder = today_.build_folder;
  job_ = commit_job(repository, order_, policy);
  build_ = obtain_build(job_, policy);
  if (build_.state != Build::State::built) {
    std::string next_step = "If it has to be built another way, say how with --build.";
    if (build_.state == Build::State::missing) {
      next_step = order_.all_targets ? "That builds only the worker, which needs more of its "
                                       "build: see to it with add_dependencies."
                                     : "";
    }
    throw Error(ExitCode::failed, job_.description + " " + build_.problem, next_step);
  }
  build_.checkout = fs::canonical(build_.checkout);
  lease_.emplace(build_.checkout);
  map_ = map_to(build_.checkout, repository, order_);
  tracked_today_ = repository.tracked_files();
}

fs::path CommitTree::worker() const {
  return order_.recipe.worker.empty()
             ? fs::path()
             : worker_in(build_.checkout, today_.repository.value(), order_);
}

fs::path CommitTree::build_folder() const {
  return order_.recipe.command.empty()
             ? build_folder_in(build_.checkout, today_.repository.value(), order_)
             : fs::path();
}

LaunchSpec CommitTree::side_like(LaunchSpec like) const {
  like.worker = worker();
  like.command = map_.translate(like.command);
  for (std::string& word : like.launcher) {
    std::error_code is_none;
    const bool is_searched_for =
        &word == &like.launcher.front() && word.find('/') == std::string::npos;
    word = map_.translate(!is_searched_for && fs::is_regular_file(word, is_none)
                              ? fs::absolute(word).string()
                              : word);
  }
  like.directory = map_.counterpart(fs::current_path()).value_or(fs::current_path());
  fs::create_directories(like.directory);
  translate_environment(like, map_);
  if (!like.is_command()) put_own_libraries_first(like);
  return like;
}

bool CommitTree::lacks_build_output(const UsedFiles& today) const {
  return order_.recipe.command.empty() &&
         std::ranges::any_of(today.read, [&](const fs::path& file) {
           const std::optional<fs::path> own = map_.counterpart(file);
           return own && is_inside(file, today_.build_folder) && !tracked_today_.contains(file) &&
                  !is_own_file(*own);
         });
}

std::map<fs::path, fs::path> CommitTree::inputs_to_copy(const UsedFiles& today) const {
  std::map<fs::path, fs::path> originals;
  for (const fs::path& file : today.read) {
    std::optional<fs::path> own = map_.counterpart(file);
    // What lies beside the repository may be named as ../NAME.
    if (!own && is_inside(file, today_.root.parent_path()) && !is_in_cache(file) &&
        !is_in_system_folder(file)) {
      own = build_.checkout.parent_path() / file.lexically_relative(today_.root.parent_path());
    }
    if (!own || tracked_today_.contains(file) || is_own_file(*own) || is_elf(file)) continue;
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
  }
}

UsedFiles CommitTree::with_originals(UsedFiles used) const {
  for (const auto& [copy, original] : originals_) {
    if (used.read.erase(copy) > 0) used.read.insert(original);
  }
  return used;
}

std::optional<fs::path> CommitTree::todays_file_among(const UsedFiles& used,
                                                      const Properties& recorded) const {
  const auto differ = [](const fs::path& first, const fs::path& second) {
    return digest_of_file(first) != digest_of_file(second);
  };
  const auto own_binaries = binaries_in(build_.checkout.parent_path());
  const auto is_todays = [&](const fs::path& file) {
    const std::optional<fs::path> own = map_.counterpart(file);
    if (own && is_own_file(*own)) return differ(file, *own);
    if (tracked_today_.contains(file)) return true;
    if (!is_users_binary(file)) return false;
    if (const auto namesake = own_binaries.find(file.filename()); namesake != own_binaries.end()) {
      return differ(file, namesake->second);
    }
    // Without CMake's word on where a build goes, any binary may be today's but a tool's, as in
    // .venv.
    return today_.build_folder.empty()
               ? own && !has_hidden_part(file.lexically_relative(today_.root))
               : is_inside(file, today_.build_folder);
  };
  if (const auto found = std::ranges::find_if(used.read, is_todays); found != used.read.end())
    return *found;
  for (const auto& [name, file] : project_files(used, today_)) {
    if (recorded.contains(name) && recorded.at(name) != digest_of_file(file)) return file;
  }
  return std::nullopt;
}

bool CommitTree::holds_any_of(const UsedFiles& used) const {
  return std::ranges::any_of(used.read, [&](const fs::path& file) {
    return is_inside(file, build_.checkout.parent_path());
  });
}

Properties CommitTree::dependencies() const {
  std::set<fs::path> inputs = inputs_of(actions_behind(worker()));
  if (inputs.empty()) {
    for (const BuildInput& input : build_.inputs) inputs.insert(input.path);
  }
  return dependencies_among(
      inputs, Repository::holding({build_.checkout}).value(),
      worker().empty() ? fs::path() : cmake_build_folder(worker()).value_or(""));
}

std::string CommitTree::option(const std::string& name) const {
  return cmake_cache_value(worker().parent_path(), name);
}

}  // namespace lockstep

#include "build/private_tree.hpp"

#include <algorithm>
#include <ranges>

#include "build/build_actions.hpp"
#include "build/libraries.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

constexpr int levels_above = 2;

}  // namespace

PrivateTree::PrivateTree(fs::path checkout, fs::path users_root, fs::path users_build)
    : checkout_(std::move(checkout)),
      users_root_(std::move(users_root)),
      users_build_(std::move(users_build)) {}

PrivateTree PrivateTree::make(const BuildSandbox& sandbox, const Repository& repository,
                              const std::string& commit, Submodules submodules,
                              const fs::path& users_build, const std::set<fs::path>& neighbours) {
  const fs::path within = "tree/parent" / repository.root().filename();
  PrivateTree tree(fs::canonical(sandbox.folder()) / within, repository.root(), users_build);
  try {
    check_out(repository, commit, tree.checkout(), submodules);
  } catch (const Error& error) {  // A submodule may have moved since, for example.
    throw BuildFailed{std::string("did not build: ") + error.what()};
  }
  fs::create_symlink(within, sandbox.folder() / checkout_name);
  for (const fs::path& neighbour : neighbours) {
    std::error_code is_taken;
    fs::create_symlink(neighbour, tree.mirror_of(neighbour).value(), is_taken);
  }
  return tree;
}

std::optional<fs::path> PrivateTree::mirror_of(const fs::path& real) const {
  const fs::path way = real.lexically_relative(users_root_);
  if (way.empty() || std::ranges::count(way, "..") > levels_above) return std::nullopt;
  return way == "." ? checkout_ : (checkout_ / way).lexically_normal();
}

TreeMap PrivateTree::map() const {
  TreeMap map;
  map.add(users_root_, checkout_);
  if (!users_build_.empty()) map.add(users_build_, build_folder());
  return map;
}

std::set<fs::path> neighbours_of(const ProjectTree& project) {
  std::set<fs::path> folders;
  for (const BuildAction& action : actions_behind(project.program)) {
    for (const fs::path& input : action.inputs)
      folders.insert(input.parent_path() == project.root.parent_path() ? input
                                                                       : input.parent_path());
  }
  std::set<fs::path> neighbours;
  for (const fs::path& folder : folders) {
    const fs::path way = folder.lexically_relative(project.root);
    const auto levels = std::ranges::count(way, "..");
    if (levels == 0 || levels > levels_above || levels == std::ranges::distance(way) ||
        belongs_to_system(folder / "file"))
      continue;
    fs::path top = project.root;
    for (const fs::path& part : way | std::views::take(levels + 1)) top /= part;
    top = top.lexically_normal();
    // A build that went through a link to one of these would write into the user's own folders.
    const auto holds = [&](const fs::path& path) { return path == top || is_inside(path, top); };
    if (!holds(project.build_folder) && !holds(project.program) &&
        !holds(fs::weakly_canonical(cache_folder())))
      neighbours.insert(top);
  }
  return neighbours;
}

}  // namespace lockstep

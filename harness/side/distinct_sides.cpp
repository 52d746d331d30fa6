#include "side/distinct_sides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "build/recipe.hpp"
#include "build/tree_map.hpp"
#include "side/used_files.hpp"

namespace lockstep {
namespace {

void refuse_borrowed(const LaunchSpec& side, const std::set<fs::path>& files, const TreeMap& to_own,
                     const std::string& next_step) {
  for (const fs::path& file : files) {
    const std::optional<fs::path> own = to_own.counterpart(file);
    if (!own || !fs::is_regular_file(*own) || digest_of_file(*own) == digest_of_file(file))
      continue;
    throw Error(
        ExitCode::failed,
        fmt::format("{} uses {} in place of its own {}", side.name, file.string(), own->string()),
        next_step);
  }
}

void require_own_build(const Side& probed, const fs::path& build, const fs::path& other_build,
                       const Selection& selection) {
  const auto source_of = [](const fs::path& folder) {
    return fs::weakly_canonical(cmake_cache_value(folder, "CMAKE_HOME_DIRECTORY"));
  };
  const fs::path source = source_of(build);
  TreeMap to_own;
  to_own.add(other_build, build);
  to_own.add(build, build);  // Its own may lie within the other's sources.
  if (is_inside(source, source_of(other_build))) to_own.add(source, source);
  to_own.add(source_of(other_build), source);
  refuse_borrowed(
      probed.side, files_used_by(probed, selection).read, to_own,
      "Give each side its own LD_LIBRARY_PATH with --a-env and --b-env, or its own folder, "
      "as with --a-launcher 'env -C DIR'.");
}

}  // namespace

void require_distinct_workers(const Side& first, const Side& second, const Selection& selection) {
  if (first.side.is_command()) return;
  const std::optional<fs::path> one = cmake_build_folder(first.side.worker);
  const std::optional<fs::path> other = cmake_build_folder(second.side.worker);
  if (!one || !other || one == other) return;
  require_own_build(first, *one, *other, selection);
  require_own_build(second, *other, *one, selection);
}

void require_own_code(const Side& probed, const fs::path& checkout, const fs::path& users_tree,
                      const Selection& selection) {
  const fs::path real = fs::canonical(checkout);
  const UsedFiles used = files_used_by(probed, selection);
  const std::string next_step =
      "Name the program and its libraries by relative paths, or from {checkout}.";
  TreeMap to_own;
  to_own.add(users_tree, real);
  refuse_borrowed(probed.side, used.run, to_own, next_step);

  const bool brings_launcher =
      join(probed.side.launcher, " ").find(checkout.string()) != std::string::npos;
  if (!probed.side.is_command() || brings_launcher ||
      std::ranges::any_of(used.read, [&](const fs::path& file) { return is_inside(file, real); })) {
    return;
  }
  throw Error(ExitCode::failed, probed.side.name + " uses nothing of its own build", next_step);
}

}  // namespace lockstep

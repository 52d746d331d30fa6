#include "side/separation.hpp"

#include <algorithm>
#include <format>
#include <optional>

#include "build/recipe.hpp"
#include "side/kinds.hpp"

namespace lockstep {
namespace {

/// A link that leads back to the same file is no copy.
std::optional<fs::path> own_copy_of(const fs::path& file, const OtherTree& other) {
  const std::optional<fs::path> own = other.to_own.counterpart(file);
  std::error_code absent;
  return own && fs::is_regular_file(*own, absent) && !fs::equivalent(*own, file, absent)
             ? own
             : std::nullopt;
}

OtherTree tree_of_other_build(const fs::path& build, const fs::path& other_build) {
  const auto source_of = [](const fs::path& folder) {
    return fs::weakly_canonical(cmake_cache_value(folder, "CMAKE_HOME_DIRECTORY"));
  };
  const fs::path source = source_of(build);
  OtherTree other{.next_step =
                      "Give each side its own LD_LIBRARY_PATH with --a-env and --b-env, or its own "
                      "folder, as with --a-launcher 'env -C DIR'."};
  other.to_own.add(other_build, build);
  other.to_own.add(build, build);  // Its own build may lie within the other's sources.
  if (is_inside(source, source_of(other_build))) other.to_own.add(source, source);
  other.to_own.add(source_of(other_build), source);
  return other;
}

}  // namespace

void require_separate(const LaunchSpec& side, const UsedFiles& used, const OtherTree& other,
                      FileUse use) {
  const bool is_build = use == FileUse::build;
  const std::string user = (is_build ? "the build of " : "") + side.name;
  for (const fs::path& file : used.read) {
    const std::optional<fs::path> own = own_copy_of(file, other);
    const bool is_shared =
        own ? digest_of_file(*own) != digest_of_file(file)
            : other.exclusive.contains(file) || (!is_build && other.claims && other.claims(file));
    if (!is_shared) continue;
    throw Error(
        ExitCode::failed,
        std::format("{} uses {}{}{}, so both sides would share a change to it", user, other.owner,
                    file.string(), own ? " in place of its own " + own->string() : ""),
        other.next_step);
  }
  for (const fs::path& file : used.written) {
    if (!other.is_protected || !other.is_protected(file)) continue;
    throw Error(ExitCode::failed,
                std::format("{} has written {}{}", user, other.owner, file.string()),
                "Check that file, and have the project name it by a relative path.");
  }

  if (is_build || !side.is_command() || other.own_folder.empty()) return;
  const auto is_own = [&](const fs::path& file) { return is_inside(file, other.own_folder); };
  if (std::ranges::any_of(used.read, is_own) || std::ranges::any_of(side.launcher, is_own)) return;
  throw Error(ExitCode::failed,
              side.name + " uses nothing of its own commit, so every commit would measure the same",
              "Name the program by a path within the repository, or from {checkout}.");
}

void require_separate(const Side& first, const Side& second, const Selection& selection) {
  if (first.figures || first.launch.is_command()) return;
  const std::optional<fs::path> one = cmake_build_folder(first.launch.worker);
  const std::optional<fs::path> other = cmake_build_folder(second.launch.worker);
  if (!one || !other || one == other) return;
  require_separate(first.launch, files_of(first, selection), tree_of_other_build(*one, *other));
  require_separate(second.launch, files_of(second, selection), tree_of_other_build(*other, *one));
}

}  // namespace lockstep

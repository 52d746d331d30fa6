#include "build/digests.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "build/git.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

/// `wanted` is asked of each file and folder, by its relative path.
std::string digest_of_files(const fs::path& folder,
                            const std::function<bool(const fs::path&, bool is_folder)>& wanted) {
  std::set<std::string> files;
  std::error_code gone;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, gone),
       end;
       entry != end; entry.increment(gone)) {
    const fs::path relative = entry->path().lexically_relative(folder);
    if (!wanted(relative, entry->is_directory(gone))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(gone)) {
      const std::string content = read_file(entry->path()).value_or("");
      if (content.starts_with("{\n  \"format\": \"lockstep-")) continue;
      files.insert(relative.string() + digest(content));
    }
  }
  return digest(join({files.begin(), files.end()}, "\n"));
}

bool is_source(const fs::path& path, bool is_folder) {
  if (!is_folder) {
    static const std::set<fs::path> left_behind = {".toml", ".log", ".out", ".md"};
    return !left_behind.contains(path.extension());
  }
  std::error_code absent;
  return !path.filename().string().starts_with('.') &&
         !fs::exists(path / "CMakeCache.txt", absent) &&
         !fs::equivalent(path, cache_folder(), absent);
}

bool looks_like_code(const fs::path& file) {
  static const std::set<std::string> extensions = {".c", ".cc",  ".cpp",   ".cxx", ".cu",  ".cuh",
                                                   ".h", ".hh",  ".hpp",   ".hxx", ".inc", ".inl",
                                                   ".f", ".f90", ".cmake", ".in"};
  return extensions.contains(lower_case(file.extension())) ||
         file.filename().string().starts_with("CMake");
}

}  // namespace

std::string digest_of_project(const fs::path& folder) {
  const auto repository = Repository::holding({folder});
  const std::set<fs::path> tracked =
      repository ? repository->tracked_files() : std::set<fs::path>();
  const fs::path real = fs::weakly_canonical(folder);
  const bool has_tracked =
      std::ranges::any_of(tracked, [&](const fs::path& file) { return is_inside(file, real); });
  return digest_of_files(folder, [&](const fs::path& relative, bool is_folder) {
    return is_source(folder / relative, is_folder) &&
           (is_folder || !has_tracked || tracked.contains(real / relative) ||
            looks_like_code(relative));
  });
}

std::string digest_of_kokkos_source(const fs::path& folder) {
  return digest_of_files(folder, [&](const fs::path& relative, bool is_folder) {
    return is_built_into_kokkos(relative) && is_source(folder / relative, is_folder);
  });
}

bool is_built_into_kokkos(const fs::path& relative_path) {
  static const std::set<fs::path> beside = {
      "unit_test", "unit_tests", "perf_test", "performance_tests", "benchmarks",
      "example",   "doc",        "docs",      "scripts",           ".github"};
  return relative_path.extension() != ".md" &&
         std::ranges::none_of(relative_path,
                              [](const fs::path& part) { return beside.contains(part); });
}

}  // namespace lockstep

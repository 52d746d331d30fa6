#include "build/dependencies.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/process/pattern.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"

namespace lockstep {
namespace {

/// Leaves out the members' dates and owners, so that a library that each CI job builds anew is the
/// same.
std::string digest_of_archive(const fs::path& file) {
  constexpr std::size_t header = 60;
  constexpr std::size_t size_field = 48;
  const std::string archive = read_file(file).value_or("");
  if (!archive.starts_with("!<arch>\n")) return digest(archive);
  std::string digests;
  for (std::size_t at = archive.find('\n') + 1; at + header <= archive.size();) {
    const std::size_t size =
        std::min(std::strtoul(&archive[at + size_field], nullptr, 10), archive.size());
    digests += digest(std::string_view(archive).substr(at + header, size));
    at += header + size + size % 2;
  }
  return digest(digests);
}

/// Says what a file is a part of, or nothing if it does not count.
std::string package_of(const fs::path& file) {
  static const auto is_library = searcher_for("a library", R"(\.(a|o|so[.0-9]*)$)");
  static const auto is_code =
      searcher_for("a source", R"(/include/|\.([chit](c|h|pp|xx)?|cuh?|in[cl]|[fF](90)?|mod)$)");
  static const auto is_shared = searcher_for(
      "what both sides share",
      R"(/(lib|lib64|libexec)/(gcc|clang)/|/(c\+\+|openmpi|mpich)/|/include/(benchmark|lockstep)/)"
      R"(|/sysroot/|/share/cmake|/kokkos/[0-9a-f]{32}/|/(mpi\w*\.h|\w?crt\w\.o)$)"
      R"(|/lib(c|c_nonshared|m|mvec|dl|rt|util|pthread|stdc\+\+|gcc_s|gomp|omp)[-.][^/]*$)"
      R"(|/lib(benchmark|lockstep_)[^/]*$)");
  static const auto is_of_system = searcher_for(
      "the system's own",
      R"(^/usr/include/([^/]*$|(bits|sys|gnu|linux|asm[^/]*|net[^/]*|arpa)/)|-linux-gnu/(bits|sys|gnu|asm)/|\.so[.0-9]*$)");
  std::string path = file.string();
  const bool is_kokkos = lower_case(path).contains("kokkos");
  const bool is_packaged = belongs_to_system(file);
  if (is_shared(path) || is_mpi_or_driver(file.filename()) ||
      (is_packaged && !is_kokkos && is_of_system(path))) {
    return "";
  }
  if (is_library(path)) return path;
  if (!is_code(path)) return "";
  const std::size_t fetched = path.rfind("-src/");
  const std::size_t include = path.rfind("/include/");
  if (fetched != std::string::npos) return path.substr(0, fetched);
  if (include == std::string::npos) return file.parent_path();
  if (!is_packaged) return path.substr(0, include);
  return is_kokkos ? "Kokkos" : path.substr(0, path.find('/', include + std::strlen("/include/")));
}

}  // namespace

Properties dependencies_among(const std::set<fs::path>& inputs, const Repository& repository,
                              const fs::path& build_folder) {
  const std::set<fs::path> tracked = repository.tracked_files();
  std::set<fs::path> tracked_folders;
  for (const fs::path& file : tracked) tracked_folders.insert(file.parent_path());

  Properties dependencies;
  std::map<fs::path, std::set<std::string>> packages;
  for (const fs::path& file : inputs) {
    // What FetchContent takes from a branch may have moved.
    const bool is_fetched =
        is_inside(file, build_folder / "_deps") && file.string().contains("-src/");
    if (tracked.contains(file) || (is_inside(file, build_folder) && !is_fetched)) continue;
    if (tracked_folders.contains(file.parent_path())) {
      dependencies[std::string(untracked_mark) +
                   file.lexically_relative(repository.root()).string()] = digest_of_file(file);
    } else if (const std::string package = package_of(file); !package.empty()) {
      packages[package].insert(file.extension() == ".a" ? digest_of_archive(file)
                                                        : digest_of_file(file));
    }
  }
  for (const auto& [package, digests] : packages) {
    std::string name =
        (inputs.contains(package) ? "" : "the headers of ") + package.filename().string();
    while (dependencies.contains(name)) name += '\'';
    dependencies[name] = digest(join({digests.begin(), digests.end()}, ""));
  }
  return dependencies;
}

std::vector<std::string> changed_dependencies(const Properties& recorded,
                                              const Properties& rebuilt) {
  std::set<std::string> names;
  const auto add_lacking = [&](const Properties& all, const Properties& others) {
    for (const auto& [name, content] : all) {
      if (std::ranges::contains(others, content, &Properties::value_type::second)) continue;
      names.insert(replace_all(name, untracked_mark, "the untracked file "));
    }
  };
  add_lacking(recorded, rebuilt);
  add_lacking(rebuilt, recorded);
  return {names.begin(), names.end()};
}

}  // namespace lockstep

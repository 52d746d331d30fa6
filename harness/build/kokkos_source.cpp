#include "build/kokkos_source.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/checkout.hpp"
#include "build/digests.hpp"
#include "build/project.hpp"

namespace lockstep {
namespace {

constexpr const char* upstream = "https://github.com/kokkos/kokkos.git";

bool is_source_folder(const fs::path& folder) {
  return fs::exists(folder / "core/src/Kokkos_Core.hpp");
}

Properties build_from(const fs::path& folder) {
  if (!is_source_folder(folder))
    throw BuildFailed{"holds no Kokkos: core/src/Kokkos_Core.hpp is missing"};
  return {{"LOCKSTEP_KOKKOS", folder}};
}

std::optional<fs::path> package_dir_under(const fs::path& prefix) {
  std::vector<fs::path> folders = {prefix, prefix / "lib/cmake/Kokkos",
                                   prefix / "lib64/cmake/Kokkos"};
  std::error_code absent;
  for (const auto& architecture : fs::directory_iterator(prefix / "lib", absent)) {
    folders.push_back(architecture.path() / "cmake/Kokkos");
  }
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / "KokkosConfig.cmake", absent)) return folder;
  }
  return std::nullopt;
}

KokkosSource in_folder(const std::string& spec, const fs::path& folder) {
  if (is_source_folder(folder)) {
    return {spec, digest_of_kokkos_source(folder), false,
            [folder](BuildSandbox&) { return build_from(folder); }};
  }
  const auto package = package_dir_under(folder);
  if (!package) {
    throw Error(ExitCode::usage, folder.string() + " holds no Kokkos",
                "An install has lib/cmake/Kokkos, and a source folder has core/src. For a bare "
                "repository, add @REF.");
  }
  return {spec, package->string(), true, [package](BuildSandbox&) {
            return Properties{{"LOCKSTEP_KOKKOS", "installed"}, {"Kokkos_DIR", *package}};
          }};
}

Properties unpack(BuildSandbox& sandbox, const fs::path& archive) {
  const fs::path folder = sandbox.folder() / "kokkos";
  fs::create_directories(folder);
  sandbox.run({"cmake", "-E", "tar", "xf", archive}, folder);
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (is_source_folder(entry)) return build_from(entry);
  }
  return build_from(folder);
}

KokkosSource in_archive(const std::string& description, const fs::path& archive) {
  return {description, digest_of_file(archive), false,
          [archive](BuildSandbox& sandbox) { return unpack(sandbox, archive); }};
}

/// Downloads anew in each run that may, as an address such as a branch's does not always give the
/// same.
KokkosSource download(const std::string& address, const BuildPolicy& policy) {
  static std::set<std::string> up_to_date;
  const std::string shown = hide_secrets(address);
  const fs::path archive = cache_folder() / "archives" / digest(shown);
  if (policy.allowed && !up_to_date.contains(address)) {
    announce("fetching " + shown);
    const TempDir draft;
    const Outcome fetch = run_to_end({{"cmake", "-P", own_project() / "cmake/Download.cmake"},
                                      {{"URL", address}, {"FILE", draft.path() / "archive"}}});
    if (!fetch.succeeded) {
      throw Error(ExitCode::failed,
                  shown + " could not be fetched" + quote_last_lines(fetch.output, 5),
                  "Check the address, or name a local archive.");
    }
    fs::create_directories(archive.parent_path());
    fs::rename(draft.path() / "archive", archive);
    up_to_date.insert(address);
  }
  if (fs::exists(archive)) return in_archive(shown, archive);
  throw Error(ExitCode::failed, shown + " is not in the cache, and --no-build is set",
              "Run the same command with --build-only where there is a network.");
}

KokkosSource at_ref(const std::string& place, const std::string& ref, const BuildPolicy& policy) {
  const Repository repository = Repository::at(place, policy);
  KokkosSource source =
      kokkos_at(repository, repository.require_commit(ref), folder_within(repository, place));
  source.description = ref + ", " + source.description;
  return source;
}

bool names_an_archive(const std::string& address) {
  return std::ranges::any_of(std::array{".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".tar", ".zip"},
                             [&](const char* end) { return address.ends_with(end); });
}

}  // namespace

KokkosSource find_kokkos(const std::string& spec, const fs::path& base, const BuildPolicy& policy) {
  const fs::path path = resolve_path(spec, base);
  if (fs::is_directory(path)) return in_folder(spec, path);
  if (fs::is_regular_file(path)) return in_archive(spec, path);
  if (spec == "upstream" || spec == "debian") {
    return {spec, spec, false, [spec](BuildSandbox&) {
              return Properties{{"LOCKSTEP_KOKKOS", spec}};
            }};
  }
  if (is_address(spec) && names_an_archive(spec)) return download(spec, policy);
  if (spec.find_first_not_of("0123456789.") == std::string::npos && split(spec, '.').size() == 3) {
    return at_ref(upstream, spec, policy);
  }
  if (const std::size_t at = spec.rfind('@');
      at != std::string::npos && spec.find(':', at) == std::string::npos) {
    const std::string place = spec.substr(0, at);
    return at_ref(is_address(place) ? place : resolve_path(place, base).string(),
                  spec.substr(at + 1), policy);
  }
  throw Error(ExitCode::usage, std::format("there is no Kokkos at '{}'", hide_secrets(spec)),
              "Name an install, a source folder, an archive, REPOSITORY@REF, a release such as "
              "4.7.01, upstream or debian.");
}

KokkosSource kokkos_at(const Repository& repository, const std::string& commit,
                       const fs::path& folder) {
  // The key is the content, so that a commit that touches only tests shares its parent's build.
  std::vector<std::string> files = repository.ask({"ls-tree", "-r", commit + ":" + folder.string()})
                                       .value_or(std::vector{commit});
  std::erase_if(files, [](const std::string& line) {
    return !is_built_into_kokkos(line.substr(line.find('\t') + 1));
  });
  return {std::format("commit {:.12}", commit), digest(join(files, "\n")), false,
          [repository, commit, folder](BuildSandbox& sandbox) {
            const fs::path checkout = sandbox.folder() / "kokkos";
            check_out(repository, commit, checkout, Submodules::all);
            return build_from(folder.empty() ? checkout : checkout / folder);
          }};
}

fs::path folder_within(const Repository& repository, const std::string& place) {
  if (is_address(place)) return {};
  const fs::path folder = fs::canonical(place).lexically_relative(repository.root());
  return folder == "." || *folder.begin() == ".." ? fs::path() : folder;
}

}  // namespace lockstep

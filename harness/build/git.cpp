#include "build/git.hpp"

#include <format>
#include <set>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "store/cache.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// Gives the last line of the output, as warnings come before it.
std::optional<std::string> ask_git(const fs::path& folder,
                                   const std::vector<std::string>& arguments) {
  const Outcome outcome = run_git(folder, arguments);
  const std::vector<std::string> lines = split(outcome.output, '\n');
  if (!outcome.succeeded || lines.empty()) return std::nullopt;
  return lines.back();
}

/// It gives nothing for a ref that cannot be asked of a remote by name.
std::optional<std::string> fetch_target(const std::string& ref) {
  if (ref.find_first_of("~^@") != std::string::npos) return std::nullopt;
  if (ref.find_first_not_of("0123456789abcdef") == std::string::npos) {
    return ref.size() >= 40 ? std::optional(ref) : std::nullopt;
  }
  if (ref.starts_with("origin/")) return std::format("{}:refs/remotes/{}", ref.substr(7), ref);
  return std::format("{0}:{0}", ref);
}

fs::path mirror_of(const std::string& address, const BuildPolicy& policy) {
  static std::set<std::string> up_to_date;
  const std::string shown = hide_secrets(address);
  fs::path mirror = cache_folder() / "repositories" / digest(address);
  hold_cache();
  if (policy.allowed && up_to_date.insert(address).second) {
    const CacheLock own = CacheLock::take(mirror.filename(), CacheLock::Kind::exclusive, [] {});
    announce("fetching " + shown);
    const TempDir draft;
    if (!fs::exists(mirror)) run_git(draft.path(), {"init", "--quiet", "--bare"});
    const Outcome fetch = run_git(fs::exists(mirror) ? mirror : draft.path(),
                                  {"fetch", "--quiet", "--end-of-options", address,
                                   "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"});
    const std::string problem = shown + " could not be fetched" + quote_last_lines(fetch.output, 5);
    if (fs::exists(mirror)) {
      if (!fetch.succeeded) announce(problem + "\nGoing on with the copy in the cache.");
    } else if (fetch.succeeded) {
      draft.publish(mirror);
    } else {
      up_to_date.erase(address);
      throw Error(ExitCode::failed, problem, "Check the address, or name a local clone.");
    }
  }
  if (fs::exists(mirror)) return mirror;
  throw Error(ExitCode::failed, shown + " is not in the cache, and --no-build is set",
              "Run the same command with --build-only where there is a network.");
}

}  // namespace

Outcome run_git(const fs::path& folder, const std::vector<std::string>& arguments,
                Environment environment) {
  environment["GIT_TERMINAL_PROMPT"] = "0";
  Command command{{"git", "--no-optional-locks"}, environment, folder, git_context_variables()};
  command.arguments.append_range(arguments);
  return run_to_end(command);
}

std::string why_no_repository() {
  return quote_last_lines(run_git(".", {"rev-parse", "--show-toplevel"}).output, 5);
}

Repository::Repository(fs::path root) : root_(std::move(root)) {
  // CI systems put their tokens here, and a failing command may print one.
  learn_secrets_in(run_git(root_, {"config", "--get-regexp", "url|extraheader"}).output);
}

bool is_address(const std::string& place) {
  const std::size_t colon = place.find(':');
  return place.contains("://") ||
         (colon != std::string::npos && place.find('@') < colon && colon < place.find('/'));
}

std::vector<std::string> git_context_variables() {
  return {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};
}

std::optional<Repository> Repository::holding(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) continue;
    if (const auto root = ask_git(path, {"rev-parse", "--show-toplevel"})) return Repository(*root);
  }
  return std::nullopt;
}

Repository Repository::here(const std::string& needed_by) {
  if (auto repository = holding({"."})) return *repository;
  throw Error(ExitCode::usage,
              needed_by + " needs a git repository, and none was found here" + why_no_repository());
}

Repository Repository::at(const std::string& place, const BuildPolicy& policy) {
  if (is_address(place)) {
    Repository mirror(mirror_of(place, policy));
    mirror.address_ = place;
    return mirror;
  }
  if (auto repository = holding({place})) return *repository;
  if (!fs::is_directory(place)) throw Error(ExitCode::usage, "there is no folder " + place);
  const Outcome bare = run_git(place, {"rev-parse", "--absolute-git-dir"});
  if (bare.succeeded) return Repository(split(bare.output, '\n').back());
  throw Error(ExitCode::usage,
              place + " is not a git repository" + quote_last_lines(bare.output, 5));
}

std::optional<std::vector<std::string>> Repository::ask(
    const std::vector<std::string>& arguments) const {
  const Outcome outcome = run_git(root_, arguments);
  if (!outcome.succeeded) return std::nullopt;
  std::vector<std::string> lines = split(outcome.output, '\n');
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with("warning: ") || line.starts_with("hint: ");
  });
  return lines;
}

std::optional<std::string> Repository::find_commit(const std::string& ref) const {
  return ask_git(root_,
                 {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
}

std::string Repository::require_commit(const std::string& ref) const {
  if (const auto commit = find_commit(ref)) return *commit;
  if (const auto commit = find_commit("origin/" + ref))
    return *commit;  // git switch would do the same.
  const bool shallow = ask_git(root_, {"rev-parse", "--is-shallow-repository"}) == "true";
  const std::string fetch = "git -C " + shell_quote(root_.string()) + " fetch ";
  const auto target = fetch_target(ref);
  if (shallow) {
    throw Error(ExitCode::usage, ref + " is not in this shallow clone",
                "Fetch it with: " + fetch +
                    (target ? "--depth=1 origin " + shell_quote(*target) : "--unshallow origin"));
  }
  throw Error(ExitCode::usage, std::format("{} is not a commit in {}", ref, root_.string()),
              "Check the name, or fetch it with: " + fetch + "origin" +
                  (target ? " " + shell_quote(*target) : ""));
}

std::optional<std::string> Repository::fork_point(const std::vector<std::string>& commits) const {
  std::vector<std::string> arguments = {"merge-base", "HEAD"};
  arguments.append_range(commits);
  return ask_git(root_, arguments);
}

std::optional<fs::path> Repository::path_at(const std::string& commit, const fs::path& path) const {
  if (ask({"cat-file", "-e", commit + ":" + path.string()})) return path;
  // Each move is three fields: its kind, the old path and the new one.
  const std::vector<std::string> moves = split(
      run_git(root_, {"diff", "-z", "--name-status", "--find-renames", "--diff-filter=R", commit})
          .output,
      '\0');
  for (std::size_t i = 2; i < moves.size(); i += 3) {
    if (moves[i] == path) return moves[i - 1];
  }
  return std::nullopt;
}

bool Repository::is_dirty(const fs::path& ignored) const {
  std::vector<std::string> arguments = {"status", "--porcelain", "--untracked-files=no", "--", "."};
  const fs::path folder = ignored.empty() ? ignored : fs::weakly_canonical(fs::absolute(ignored));
  if (is_inside(folder, root_)) {
    arguments.push_back(":(exclude,glob)" + (folder / "*.json").lexically_relative(root_).string());
  }
  const Outcome status = run_git(root_, arguments);
  return !status.succeeded || !status.output.empty();
}

std::set<fs::path> Repository::tracked_files() const {
  std::set<fs::path> files;
  const Outcome listing =
      run_git(root_, {"-c", "submodule.active=.", "ls-files", "-z", "--recurse-submodules"});
  if (!listing.succeeded) {
    throw Error(ExitCode::failed, "git cannot list the files of " + root_.string() +
                                      quote_last_lines(listing.output, 5));
  }
  for (const std::string& name : split(listing.output, '\0')) files.insert(root_ / name);
  return files;
}

}  // namespace lockstep

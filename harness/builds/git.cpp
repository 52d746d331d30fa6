#include "builds/git.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

Outcome git(const fs::path& folder, const std::vector<std::string>& arguments) {
  Command command{{"git", "--no-optional-locks"}, {}, folder, git_context_variables()};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return run_to_end(command);
}

/// The last line of the output, as warnings come before it.
std::optional<std::string> ask_git(const fs::path& folder,
                                   const std::vector<std::string>& arguments) {
  const Outcome outcome = git(folder, arguments);
  const std::vector<std::string> lines = split(outcome.output, '\n');
  if (!outcome.succeeded || lines.empty()) return std::nullopt;
  return lines.back();
}

/// Nothing for a ref that cannot be asked of a remote by name.
std::optional<std::string> fetch_target(const std::string& ref) {
  if (ref.find_first_of("~^@") != std::string::npos) return std::nullopt;
  if (ref.find_first_not_of("0123456789abcdef") == std::string::npos) {
    return ref.size() >= 40 ? std::optional(ref) : std::nullopt;
  }
  if (ref.starts_with("origin/")) return fmt::format("{}:refs/remotes/{}", ref.substr(7), ref);
  return fmt::format("{0}:{0}", ref);
}

}  // namespace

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

std::optional<std::string> Repository::find_commit(const std::string& ref) const {
  return ask_git(root_,
                 {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
}

std::string Repository::require_commit(const std::string& ref) const {
  if (const auto commit = find_commit(ref)) return *commit;
  const bool shallow = ask_git(root_, {"rev-parse", "--is-shallow-repository"}) == "true";
  const std::string fetch = "git -C " + shell_quote(root_.string()) + " fetch ";
  const auto target = fetch_target(ref);
  if (shallow) {
    throw Error(ExitCode::usage, ref + " is not in this shallow clone",
                "Fetch it with: " + fetch +
                    (target ? "--depth=1 origin " + shell_quote(*target) : "--unshallow origin"));
  }
  throw Error(ExitCode::usage, fmt::format("{} is not a commit in {}", ref, root_.string()),
              "Check the name, or fetch it with: " + fetch + "origin" +
                  (target ? " " + shell_quote(*target) : ""));
}

bool Repository::is_dirty(const fs::path& ignored) const {
  std::vector<std::string> arguments = {"status", "--porcelain", "--untracked-files=no", "--", "."};
  const fs::path folder = fs::weakly_canonical(fs::absolute(ignored));
  if (is_inside(folder, root_)) {
    arguments.push_back(":(exclude,glob)" + (folder / "*.json").lexically_relative(root_).string());
  }
  const Outcome status = git(root_, arguments);
  return !status.succeeded || !status.output.empty();
}

void Repository::check_out(const std::string& commit, const fs::path& destination) const {
  const auto step = [&](const std::vector<std::string>& arguments) {
    const Outcome outcome = git(destination, arguments);
    if (outcome.succeeded) return;
    throw Error(ExitCode::failed, fmt::format("git could not check out {}{}", commit,
                                              quote_last_lines(outcome.output, 10)));
  };
  fs::create_directories(destination);
  step({"init", "--quiet"});
  // Protocol 2 serves any commit, also one that no ref leads to.
  step({"-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "file://" + root_.string(),
        commit});
  step({"-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--detach", commit});
  if (fs::exists(destination / ".gitmodules")) {
    const auto origin = ask_git(root_, {"remote", "get-url", "origin"});  // For relative addresses.
    step({"remote", "add", "origin", origin.value_or(root_.string())});
    step({"submodule", "update", "--quiet", "--init", "--recursive"});
  }
}

}  // namespace lockstep

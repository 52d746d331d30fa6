#include "build/checkout.hpp"

#include <format>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "store/cache.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// This is a repository that has the objects.
struct ObjectSource {
  fs::path git_folder;
  fs::path work_tree;  ///< It is empty if it has none.
  std::string origin;  ///< This says what a submodule's relative address starts from.

  /// Naming the folder spares a submodule the test of its owner, which its parent has passed.
  Outcome run(std::vector<std::string> arguments, const Environment& environment = {}) const {
    arguments.insert(arguments.begin(), "--git-dir=" + git_folder.string());
    return run_git(git_folder, arguments, environment);
  }

  std::string value(const std::vector<std::string>& arguments) const {
    const Outcome outcome = run(arguments);
    const std::vector<std::string> lines = split(outcome.output, '\n');
    return outcome.succeeded && !lines.empty() ? lines.back() : "";
  }

  fs::path path_of(const std::string& name) const {
    return git_folder / value({"rev-parse", "--git-path", name});
  }

  bool has(const std::string& commit) const {
    return run({"cat-file", "-e", commit + "^{commit}"}).succeeded;
  }
};

std::string require_git(const Outcome& outcome, const std::string& aim) {
  if (outcome.succeeded) return outcome.output;
  throw Error(ExitCode::failed, "git could not " + aim + quote_last_lines(outcome.output, 10));
}

void check_out_with_alternates(const ObjectSource& objects, const std::string& commit,
                               const fs::path& destination) {
  const std::string aim = "check out " + commit;
  const fs::path own = destination / ".git";
  fs::create_directories(destination);
  const std::string format = objects.value({"rev-parse", "--show-object-format"});
  require_git(
      run_git(destination, {"init", "--quiet", "--template="}, {{"GIT_DEFAULT_HASH", format}}),
      aim);
  fs::create_directories(own / "objects/info");
  write_file_atomically(own / "objects/info/alternates",
                        objects.path_of("objects").string() + "\n");
  if (const auto shallow = read_file(objects.path_of("shallow"))) {
    write_file_atomically(own / "shallow", *shallow);
  }
  write_file_atomically(own / "HEAD", commit + "\n");
  write_file_atomically(
      own / "packed-refs",
      require_git(objects.run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}),
                  aim));

  std::vector<std::string> arguments = {"-C", destination, "--work-tree=" + destination.string()};
  for (const char* setting :
       {"core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false",
        "core.hooksPath=/dev/null", "submodule.recurse=false", "gc.auto=0"}) {
    arguments.insert(arguments.end(), {"-c", setting});
  }
  arguments.insert(arguments.end(), {"read-tree", "--reset", "-u", commit});
  require_git(objects.run(arguments, {{"GIT_INDEX_FILE", own / "index"}}), aim);
}

std::string whole_address(std::string_view address, std::string base) {
  if (!address.starts_with("./") && !address.starts_with("../")) return std::string(address);
  char separator = '/';
  if (base.ends_with('/')) base.pop_back();
  for (; address.starts_with("./") || address.starts_with("../");
       address.remove_prefix(address.find('/') + 1)) {
    const std::size_t last = base.find_last_of("/:");
    if (address.starts_with("./") || last == std::string::npos) continue;
    separator = base[last];
    base.erase(last);
  }
  return base + separator + std::string(address);
}

/// Gives the user's logins and the address, for a git that runs elsewhere. They stay off its
/// command line and out of its files.
Properties access_to(const std::string& address, const ObjectSource& user) {
  std::vector<std::string> settings =
      split(user.run({"config", "--local", "--includes", "-z", "--get-regexp",
                      R"(^(http|url|credential)\.|^core\.sshcommand)"})
                .output,
            '\0');
  settings.push_back("remote.source.url\n" + address);
  Environment environment;
  long count = std::strtol(environment_value("GIT_CONFIG_COUNT").c_str(), nullptr, 10);
  for (const std::string& setting : settings) {
    const std::size_t end = setting.find('\n');
    environment[std::format("GIT_CONFIG_KEY_{}", count)] = setting.substr(0, end);
    environment[std::format("GIT_CONFIG_VALUE_{}", count++)] = setting.substr(end + 1);
  }
  environment["GIT_CONFIG_COUNT"] = std::to_string(count);
  return environment;
}

class CheckoutWriter {
 public:
  CheckoutWriter(ObjectSource user, Submodules submodules)
      : user_(std::move(user)), submodules_(submodules) {}

  void make(const ObjectSource& objects, const std::string& commit,
            const fs::path& destination) const {
    check_out_with_alternates(objects, commit, destination);
    const auto listed = [&](const std::vector<std::string>& query) {
      std::vector<std::string> arguments = {"config", "-z", "--file", destination / ".gitmodules"};
      arguments.append_range(query);
      const Outcome outcome = objects.run(arguments);
      return outcome.succeeded ? split(outcome.output, '\0') : std::vector<std::string>();
    };
    for (const std::string& entry : listed({"--get-regexp", R"(^submodule\..*\.path$)"})) {
      const std::string path = entry.substr(entry.find('\n') + 1);
      const std::string section = entry.substr(0, entry.rfind('.', entry.find('\n')));
      const std::string pinned =
          objects.value({"rev-parse", "--verify", "--quiet", commit + ":" += path});
      if (pinned.empty() || !is_inside((destination / path).lexically_normal(), destination))
        continue;
      std::string address = objects.value({"config", section + ".url"});
      if (address.empty())
        address = whole_address(join(listed({"--get", section + ".url"}), ""), objects.origin);

      const std::optional<ObjectSource> here =
          clone_of(objects, path, section.substr(section.find('.') + 1), address);
      const bool goes_without =
          listed({"--get", section + ".update"}) == std::vector<std::string>{"none"} ||
          (submodules_ == Submodules::as_here && !objects.work_tree.empty() &&
           fs::is_directory(objects.work_tree / path));
      if (!here && goes_without) continue;
      make(here && here->has(pinned) ? *here : fetch(address, pinned), pinned, destination / path);
    }
  }

 private:
  static std::optional<ObjectSource> clone_of(const ObjectSource& parent, const std::string& path,
                                              const std::string& name, const std::string& address) {
    if (!parent.work_tree.empty()) {
      const fs::path tree = parent.work_tree / path;
      const std::string found = parent.value({"rev-parse", "--resolve-git-dir", tree / ".git"});
      if (!found.empty()) return ObjectSource{found, tree, address};
    }
    const fs::path left = parent.path_of("modules/" + name);
    if (!fs::exists(left / "HEAD") || fs::is_directory(parent.work_tree / path))
      return std::nullopt;
    return ObjectSource{left, {}, address};
  }

  ObjectSource fetch(const std::string& address, const std::string& commit) const {
    learn_secrets_in(address);
    const std::string aim = "fetch the submodule " + hide_secrets(address);
    ObjectSource mirror{cache_folder() / "repositories" / digest(aim), {}, address};
    const CacheLock own = CacheLock::take(digest(aim), CacheLock::Kind::exclusive, [] {});
    fs::create_directories(mirror.git_folder);
    const Properties format = {{"GIT_DEFAULT_HASH", commit.size() > 40 ? "sha256" : "sha1"}};
    require_git(mirror.run({"init", "--quiet", "--bare", "--template="}, format), aim);
    // Not every server gives a commit that is asked for by its hash.
    for (const std::string& wanted : {std::string("+refs/heads/*:refs/heads/*"), commit}) {
      if (mirror.has(commit)) break;
      require_git(
          mirror.run({"fetch", "--quiet", "--tags", "--no-write-fetch-head", "source", wanted},
                     access_to(address, user_)),
          aim);
    }
    return mirror;
  }

  ObjectSource user_;
  Submodules submodules_;
};

}  // namespace

void check_out(const Repository& repository, const std::string& commit, const fs::path& destination,
               Submodules submodules) {
  const fs::path& root = repository.root();
  ObjectSource user{trim(require_git(run_git(root, {"rev-parse", "--absolute-git-dir"}),
                                     "read " + root.string())),
                    root, ""};
  if (user.git_folder == root) user.work_tree.clear();
  user.origin = user.value({"config", "remote.origin.url"});
  if (user.origin.empty()) user.origin = repository.address();
  CheckoutWriter(user, submodules).make(user, commit, destination);
}

}  // namespace lockstep

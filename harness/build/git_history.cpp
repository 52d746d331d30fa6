#include "build/git_history.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

std::vector<std::string> lines_of(const Repository& repository,
                                  const std::vector<std::string>& arguments) {
  if (auto lines = repository.ask(arguments)) return std::move(*lines);
  throw Error(ExitCode::failed,
              "git " + join(arguments, " ") + " failed in " + repository.root().string());
}

std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other) {
  const auto lines = repository.ask({"merge-base", one, other});
  return lines && !lines->empty() ? std::optional(lines->front()) : std::nullopt;
}

/// Gives the commits from `base` to `tip`, both included, by the first parent that leads there.
std::vector<std::string> chain(const Repository& repository, const std::string& base,
                               const std::string& tip) {
  std::map<std::string, std::vector<std::string>> parents = {{base, {}}};
  const std::string range = base + ".." + tip;
  for (const std::string& line :
       lines_of(repository, {"rev-list", "--ancestry-path", "--parents", range})) {
    const std::vector<std::string> commits = split(line, ' ');
    parents[commits.front()] = {commits.begin() + 1, commits.end()};
  }
  std::vector<std::string> commits = {tip};
  while (commits.back() != base) {
    const std::vector<std::string>& ways = parents.at(commits.back());
    commits.push_back(
        *std::ranges::find_if(ways, [&](const auto& way) { return parents.contains(way); }));
  }
  std::ranges::reverse(commits);
  return commits;
}

long changed_lines(const Repository& repository, const std::string& one, const std::string& other) {
  long count = 0;
  for (const std::string& line :
       lines_of(repository, {"diff-tree", "-r", "--numstat", one, other})) {
    char* rest = nullptr;
    count += std::strtol(line.c_str(), &rest, 10);
    count += std::strtol(rest, nullptr, 10);
  }
  return count;
}

/// Gives those with the least distance, in their order.
template <class Distance>
std::vector<std::string> nearest(const std::vector<std::string>& commits,
                                 const Distance& distance) {
  if (commits.size() == 1) return commits;
  std::map<long, std::vector<std::string>> by_distance;
  for (const std::string& commit : commits) by_distance[distance(commit)].push_back(commit);
  return by_distance.begin()->second;
}

}  // namespace

RevisionList line_between(const Repository& repository, const std::string& from,
                          const std::string& to) {
  const auto base = merge_base(repository, from, to);
  if (!base) {
    throw Error(ExitCode::usage, short_name(from) + " and " + short_name(to) + " share no history",
                "If this clone is shallow, complete it with: git fetch --unshallow");
  }
  RevisionList line = {{from, from}};
  const std::vector<std::string> back = chain(repository, *base, from);
  for (std::size_t i = back.size() - 1; i > 0; --i) line.push_back({back[i - 1], back[i], true});
  for (const std::string& commit : chain(repository, *base, to)) {
    if (commit != *base) line.push_back({commit, commit});
  }
  return line;
}

std::vector<RevisionList> merged_branches(const Repository& repository, const std::string& parent,
                                          const std::string& merge) {
  std::vector<RevisionList> branches;
  for (const std::string& tip : lines_of(repository, {"rev-parse", merge + "^@"})) {
    const auto fork = merge_base(repository, parent, tip);
    if (fork && *fork != tip) branches.push_back(line_between(repository, *fork, tip));
  }
  return branches;
}

std::string origin_on(const Repository& repository, const std::string& branch,
                      const std::string& release) {
  const auto base = merge_base(repository, release, branch);
  if (base == release) return release;
  const std::string date = lines_of(repository, {"log", "-1", "--format=%cI", release}).back();
  std::vector<std::string> candidates =
      lines_of(repository, {"rev-list", "--first-parent", "--reverse", "--max-count=3000",
                            "--until=" + date, base ? *base + ".." + branch : branch});
  if (base) candidates.insert(candidates.begin(), *base);
  if (candidates.empty()) return release;
  // Counting files needs no file to be read, so it goes first.
  candidates = nearest(candidates, [&](const std::string& commit) {
    return std::ssize(lines_of(repository, {"diff-tree", "-r", "--name-only", commit, release}));
  });
  return nearest(
             candidates,
             [&](const std::string& commit) { return changed_lines(repository, commit, release); })
      .front();
}

bool is_ancestor(const Repository& repository, const std::string& older, const std::string& newer) {
  return merge_base(repository, older, newer) == older;
}

void describe_commit(const Repository& repository, Suspect& commit) {
  const std::string line =
      lines_of(repository, {"log", "-1", "--format=%an <%ae>%x1f%s", commit.id}).back();
  commit.author = line.substr(0, line.find('\x1f'));
  commit.subject = line.substr(line.find('\x1f') + 1);
  commit.files = repository
                     .ask({"-c", "core.quotePath=false", "diff-tree", "-r", "--name-only",
                           commit.id + "^", commit.id})
                     .value_or(std::vector<std::string>());
}

}  // namespace lockstep

#include "study/old_terms.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "side/commit_tree.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

/// A change must be able to mend rules that cannot be read.
std::optional<Experiment> unless_damaged(const std::function<Experiment()>& read, Notes& notes) {
  try {
    return read();
  } catch (const std::exception& error) {
    notes.push_back(warning(
        std::string("the old side's rules cannot be read, so only today's hold: ") + error.what()));
    return std::nullopt;
  }
}

std::optional<Experiment> with_rules_of(const std::string& commit, const Repository& repository,
                                        const TermsReader& today, const fs::path& worker,
                                        Notes& notes) {
  const fs::path file = fs::weakly_canonical(fs::absolute(today.rules_file));
  if (!is_inside(file, repository.root())) return std::nullopt;
  const fs::path name = file.lexically_relative(repository.root());
  const std::optional<fs::path> earlier = repository.path_at(commit, name);
  if (!earlier) {
    // A file that git does not track is the user's own choice, and no part of the change.
    if (!repository.ask({"ls-files", "--error-unmatch", "--", name})) return std::nullopt;
    return today.with_rules("", worker);
  }
  const TempDir draft;
  const fs::path copy = draft.path() / earlier->filename();
  write_file(
      copy,
      run_git(repository.root(), {"cat-file", "blob", commit + ":" + earlier->string()}).output);
  return unless_damaged([&] { return today.with_rules(copy, worker); }, notes);
}

}  // namespace

std::optional<Experiment> terms_of_commit(const Side& old, const TermsReader& today,
                                          const fs::path& worker, Notes& notes) {
  const OldCommit& commit = old.commit.value();
  if (commit.gate) return unless_damaged([&] { return today.of_gate(*commit.gate); }, notes);
  if (commit.has_known_gates) return std::nullopt;  // The change adds this gate.
  return with_rules_of(commit.hash, old.tree->repository(), today,
                       worker.empty() ? worker : old.tree->worker(), notes);
}

std::optional<Experiment> terms_of_baseline(const Baseline& baseline, const TermsReader& today,
                                            const fs::path& worker, Notes& notes) {
  const std::optional<Repository> repository =
      Repository::holding({fs::absolute(today.rules_file).parent_path()});
  if (!repository) return std::nullopt;
  std::vector<std::string> names = {"for-each-ref", "--format=%(objectname)",
                                    "refs/remotes/origin/HEAD"};
  for (const std::string branch : {"main", "master", "develop", "trunk"})
    names.insert(names.end(), {"refs/heads/" + branch, "refs/remotes/origin/" + branch});
  std::vector<std::string> accepted = repository->ask(names).value_or(std::vector<std::string>());
  if (accepted.empty()) return std::nullopt;
  if (const auto recorded = repository->find_commit(baseline.commit)) accepted.push_back(*recorded);
  const std::optional<std::string> fork = repository->fork_point(accepted);
  return fork ? with_rules_of(*fork, *repository, today, worker, notes) : std::nullopt;
}

}  // namespace lockstep

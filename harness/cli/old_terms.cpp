#include "cli/old_terms.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "store/cache.hpp"

namespace lockstep::commands {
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

Experiment terms_of_gate(const CTestGate& gate) {
  CLI::App app;
  app.allow_extras();
  ExperimentFlags flags;
  flags.add_selection_to(app);
  flags.add_large_to(app);
  flags.add_limits_to(app);
  flags.add_fail_skipped_to(app);
  app.add_option("--command");  // The next flag refers to it.
  flags.add_memory_to(app);
  app.parse(std::vector(gate.flags.rbegin(), gate.flags.rend()));
  const fs::path rules = gate.directory / flags.rules_file();
  return flags.load_with(fs::exists(rules) ? rules : "", gate.worker);
}

std::optional<Experiment> with_rules_of(const std::string& commit, const Repository& repository,
                                        const ExperimentFlags& today, const fs::path& worker,
                                        Notes& notes) {
  const fs::path file = fs::weakly_canonical(fs::absolute(today.rules_file()));
  if (!is_inside(file, repository.root())) return std::nullopt;
  const fs::path name = file.lexically_relative(repository.root());
  const std::optional<fs::path> earlier = repository.path_at(commit, name);
  if (!earlier) {
    // A file that git does not track is the user's own choice, and no part of the change.
    if (!repository.ask({"ls-files", "--error-unmatch", "--", name})) return std::nullopt;
    return today.load_with("", worker);
  }
  const TempDir draft;
  const fs::path copy = draft.path() / earlier->filename();
  write_file(
      copy,
      run_git(repository.root(), {"cat-file", "blob", commit + ":" + earlier->string()}).output);
  return unless_damaged([&] { return today.load_with(copy, worker); }, notes);
}

}  // namespace

std::optional<Experiment> terms_of_commit(const OldCommit& old, const ExperimentFlags& today,
                                          const fs::path& worker, Notes& notes) {
  if (old.gate) return unless_damaged([&] { return terms_of_gate(*old.gate); }, notes);
  if (old.has_known_gates) return std::nullopt;  // The change adds this gate.
  return with_rules_of(old.tree->order().commit, old.tree->repository(), today,
                       worker.empty() ? worker : old.tree->worker(), notes);
}

std::optional<Experiment> terms_of_baseline(const Baseline& baseline, const ExperimentFlags& today,
                                            const fs::path& worker, Notes& notes) {
  const std::optional<Repository> repository =
      Repository::holding({fs::absolute(today.rules_file()).parent_path()});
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

}  // namespace lockstep::commands

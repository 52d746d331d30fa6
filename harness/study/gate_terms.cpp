#include "study/gate_terms.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/text.hpp"
#include "measure/measure.hpp"
#include "side/commit_tree.hpp"
#include "side/kinds.hpp"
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
  const TempDir draft("drafts", TempDir::IfUnwritable::use_system_folder);
  const fs::path copy = draft.path() / earlier->filename();
  write_file(
      copy,
      run_git(repository.root(), {"cat-file", "blob", commit + ":" + earlier->string()}).output);
  return unless_damaged([&] { return today.with_rules(copy, worker); }, notes);
}

std::set<std::string> selected_names(const std::vector<protocol::CaseEntry>& cases,
                                     const Selection& selection) {
  const auto matches = selection.matcher();
  std::set<std::string> names;
  for (const protocol::CaseEntry& entry : cases) {
    if (matches(entry.name) && (!entry.large || selection.takes_large(entry.name)))
      names.insert(entry.name);
  }
  return names;
}

/// Puts back each limit that today's flags have raised or dropped, and returns those flags.
std::vector<GateChange> restore_limits(Rules& rules, const Rules& old) {
  std::vector<GateChange> flags;
  const auto restore = [&](const char* flag, bool is_looser, auto& own, const auto& earlier) {
    if (!is_looser) return;
    own = earlier;
    flags.push_back({flag, "the gate raises this limit, or drops it"});
  };
  ResourceLimits& limits = rules.limits;
  const auto is_higher = [](std::optional<int> own, std::optional<int> earlier) {
    return earlier && (!own || own > earlier);
  };
  restore("--max-spill-gain", limits.spill_gain > old.limits.spill_gain, limits.spill_gain,
          old.limits.spill_gain);
  restore("--max-register-gain", is_higher(limits.register_gain, old.limits.register_gain),
          limits.register_gain, old.limits.register_gain);
  restore("--max-block-size-change",
          is_higher(limits.block_size_change, old.limits.block_size_change),
          limits.block_size_change, old.limits.block_size_change);
  const std::optional<MemoryLimit> memory = rules.memory_limit;
  restore("--max-memory-gain",
          old.memory_limit && (!memory || memory->fraction > old.memory_limit->fraction ||
                               memory->bytes > old.memory_limit->bytes),
          rules.memory_limit, old.memory_limit);
  restore("--fail-skipped", old.fail_skipped && !rules.fail_skipped, rules.fail_skipped, true);
  return flags;
}

/// Says how today's rules alone would have judged the row more mildly. It is empty if they would
/// not.
std::string how_loosened(const Finding& row, const Rules& today) {
  const double threshold = today.threshold_for(row.name, row.new_side.workload);
  const double ceiling = today.ceiling_for(row.name, row.threshold);
  if (threshold > row.threshold)
    return std::format("its threshold goes from {:g}% to {:g}%", 100 * row.threshold,
                       100 * threshold);
  if (row.ceiling && ceiling > *row.ceiling)
    return std::format("its ceiling goes from {:g}% to {:g}%", 100 * *row.ceiling, 100 * ceiling);
  return "";
}

/// A case ends at its first failure, which may be the new side's though the old side fails too.
bool runs_on(const Side& side, const std::string& name, Experiment experiment) {
  experiment.method.as_built = true;
  return measure({side}, {name}, experiment, after_rounds(1, {}))
      .front()
      .cases.front()
      .is_measured();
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

GateTerms::GateTerms(Experiment today, std::optional<Experiment> old,
                     const std::vector<protocol::CaseEntry>& names)
    : today_(std::move(today)), joint_(today_), old_(std::move(old)) {
  if (!old_) return;
  for (const protocol::CaseEntry& entry : names) todays_names_.insert(entry.name);
  joint_.rules.old_rules = std::make_shared<Rules>(old_->rules);
  loosened_limits_ = restore_limits(joint_.rules, old_->rules);
  std::set<std::string>& required = joint_.selection.required;
  std::ranges::set_difference(selected_names(names, old_->selection),
                              selected_names(names, today_.selection),
                              std::inserter(required, required.end()));
}

void GateTerms::learn_old_cases(const std::vector<protocol::CaseEntry>& cases) {
  if (!old_) return;
  const std::set<std::string> covered = selected_names(cases, old_->selection);
  const std::set<std::string> still_selected = selected_names(cases, today_.selection);
  std::erase_if(joint_.selection.required,
                [&](const std::string& name) { return !covered.contains(name); });
  for (const std::string& name : covered) {
    if (still_selected.contains(name)) continue;
    if (todays_names_.contains(name)) {
      joint_.selection.required.insert(name);
    } else {
      removed_.push_back(name);
    }
  }
}

void GateTerms::report(Comparison& comparison, const Side& old_side) const {
  comparison.loosened = loosened_limits_;
  for (const std::string& name : removed_)
    comparison.excused.push_back({name, "it is gone, and " + how_deselected(name)});
  std::set<std::string> seen;  // A case may have a second row, against its stored figure.
  for (Finding& row : comparison.cases) {
    if (!is_main_row(row, comparison) || !seen.insert(row.name).second) continue;
    if (joint_.selection.required.contains(row.name)) {
      report_deselected(row, comparison, old_side);
    } else if (row.verdict == Verdict::new_case && row.old_side.status == Status::measured) {
      comparison.excused.push_back({row.name, row.reason});
    } else if (row.ratio || row.is_unchanged) {
      if (std::string text = how_loosened(row, today_.rules); !text.empty())
        comparison.loosened.push_back({row.name, std::move(text)});
    }
    if (joint_.rules.fail_skipped && row.gates && row.verdict == Verdict::skipped) {
      row.verdict = Verdict::failed;
      row.reason = "the gate requires it, but it skips: " + row.reason +
                   "\nMake it run here, or exclude it in lockstep.toml.";
    }
  }
}

/// No waiver covers a case that the new side skips or the old side cannot run. So a change may
/// leave those out at once.
void GateTerms::report_deselected(Finding& row, Comparison& comparison,
                                  const Side& old_side) const {
  const bool cannot_be_compared =
      can_be_run(old_side) && !row.ratio && !row.is_unchanged &&
      (row.new_side.status != Status::failed || !runs_on(old_side, row.name, joint_));
  (cannot_be_compared ? comparison.excused : comparison.loosened)
      .push_back({row.name, how_deselected(row.name)});
  if (cannot_be_compared) row.gates = false;
}

std::string GateTerms::how_deselected(const std::string& name) const {
  for (const Rule& rule : today_.selection.exclusions) {
    if (rule.matches(name))
      return fs::path(today_.rules.file).filename().string() + " excludes it: " + rule.reason;
  }
  return "the gate no longer selects it";
}

void report_lost_gates(Comparison& comparison, const OldCommit& old, const Rules& rules) {
  for (const CTestGate& gate : old.lost_gates) {
    if (const auto dropped = rules.dropped_gates.find(gate.name);
        dropped != rules.dropped_gates.end()) {
      comparison.excused.push_back({gate.name, "this gate is removed: " + dropped->second});
      continue;
    }
    Finding row;
    row.name = gate.name;
    row.verdict = Verdict::failed;
    row.reason = std::format(
        "the old side has this gate for {}, and this change has none\n"
        "If the program was renamed, give the gate its new WORKER. If the gate is to go, add to "
        "lockstep.toml:\n[[exclude]]\ngate = \"{}\"\nreason = \"WHY\"",
        gate.worker.filename().string(), gate.name);
    comparison.cases.insert(comparison.cases.begin(), std::move(row));
  }
}

}  // namespace lockstep

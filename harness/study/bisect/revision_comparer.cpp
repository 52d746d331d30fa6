#include "study/bisect/revision_comparer.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::search {
namespace {

std::string key_of(const Query& query) {
  return join({std::string(to_string(query.purpose)), query.from, query.to,
               digest(join(query.cases, "\n"))},
              " ");
}

}  // namespace

std::optional<std::string> ComparisonCache::problem_with(const std::string& id) {
  if (state_.problems.contains(id)) return state_.problems.at(id);
  std::optional<std::string> problem = comparer_.prepare(id);
  if (problem) {
    state_.problems[id] = *problem;
    save_();
  }
  return problem;
}

std::optional<std::string> ComparisonCache::problem_with_end(const std::string& id) {
  std::optional<std::string> problem = problem_with(id);
  if (problem && !problem->empty()) {
    state_.problems.erase(id);
    save_();
  }
  return problem;
}

std::vector<CaseChange> ComparisonCache::ask(const Query& query,
                                             const std::vector<std::string>& proven) {
  const std::string key =
      key_of(query) + comparer_.identity(query.from) + comparer_.identity(query.to);
  const auto known = state_.readings.find(key);
  if (known != state_.readings.end() && (!known->second.open || budget_ <= known->second.budget)) {
    note_move(query, known->second.changes);
    return known->second.changes;
  }

  QueryResult reading = comparer_.answer(query);
  reading.budget = budget_;
  ++comparisons_;
  for (const CaseChange& change : reading.changes) {
    if (!std::ranges::contains(proven, change.failed_at)) continue;
    throw Error(ExitCode::failed,
                short_name(change.failed_at) + " ran " + change.name +
                    " before, but not now: " + change.reason,
                "Run the same command again to go on from here.");
  }
  state_.readings[key] = reading;
  save_();
  note_move(query, reading.changes);
  return reading.changes;
}

void ComparisonCache::note_move(const Query& query, const std::vector<CaseChange>& changes) {
  const auto is_same = [&](const SearchMove& move) { return key_of(move.query) == key_of(query); };
  if (!changes.empty() && std::ranges::none_of(path_, is_same))
    path_.push_back({query, changes.front()});
}

std::string ComparisonCache::middle_of(const std::string& range) const {
  return state_.middles.contains(range) ? state_.middles.at(range) : "";
}

void ComparisonCache::note_middle(const std::string& range, const std::string& id) {
  state_.middles[range] = id;  // It is saved with the reading that follows.
}

}  // namespace lockstep::search

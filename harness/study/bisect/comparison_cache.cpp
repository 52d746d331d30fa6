#include "study/bisect/comparison_cache.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::search {
namespace {

std::string key_of(const Question& question) {
  return join({std::string(to_string(question.purpose)), question.from, question.to,
               digest(join(question.cases, "\n"))},
              " ");
}

}  // namespace

std::optional<std::string> ComparisonCache::trouble_with(const std::string& id) {
  if (state_.troubles.contains(id)) return state_.troubles.at(id);
  std::optional<std::string> trouble = comparer_.prepare(id);
  if (trouble) {
    state_.troubles[id] = *trouble;
    save_();
  }
  return trouble;
}

std::optional<std::string> ComparisonCache::trouble_with_end(const std::string& id) {
  std::optional<std::string> trouble = trouble_with(id);
  if (trouble && !trouble->empty()) {
    state_.troubles.erase(id);
    save_();
  }
  return trouble;
}

std::vector<CaseChange> ComparisonCache::ask(const Question& question,
                                             const std::vector<std::string>& proven) {
  const std::string key =
      key_of(question) + comparer_.identity(question.from) + comparer_.identity(question.to);
  const auto known = state_.readings.find(key);
  if (known != state_.readings.end() && (!known->second.open || budget_ <= known->second.budget)) {
    note_step(question, known->second.changes);
    return known->second.changes;
  }

  Reading reading = comparer_.answer(question);
  reading.budget = budget_;
  ++comparisons_;
  for (const CaseChange& change : reading.changes) {
    if (std::ranges::count(proven, change.failed_at) == 0) continue;
    throw Error(ExitCode::failed,
                short_name(change.failed_at) + " ran " + change.name +
                    " before, but not now: " + change.reason,
                "Run the same command again to go on from here.");
  }
  state_.readings[key] = reading;
  save_();
  note_step(question, reading.changes);
  return reading.changes;
}

void ComparisonCache::note_step(const Question& question, const std::vector<CaseChange>& changes) {
  const auto is_same = [&](const SearchStep& step) {
    return key_of(step.question) == key_of(question);
  };
  if (!changes.empty() && std::ranges::none_of(path_, is_same))
    path_.push_back({question, changes.front()});
}

std::string ComparisonCache::middle_of(const std::string& range) const {
  return state_.middles.contains(range) ? state_.middles.at(range) : "";
}

void ComparisonCache::note_middle(const std::string& range, const std::string& id) {
  state_.middles[range] = id;  // It is saved with the reading that follows.
}

}  // namespace lockstep::search

#include "search/notebook.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::search {
namespace {

std::string key_of(const Question& question) {
  return join({std::string(to_string(question.purpose)), question.from, question.to,
               digest(join(question.cases, "\n"))},
              " ");
}

}  // namespace

std::optional<std::string> Notebook::trouble_with(const std::string& id) {
  if (state_.troubles.contains(id)) return state_.troubles.at(id);
  std::optional<std::string> trouble = examiner_.prepare(id);
  if (trouble) {
    state_.troubles[id] = *trouble;
    save_();
  }
  return trouble;
}

std::optional<std::string> Notebook::trouble_with_end(const std::string& id) {
  std::optional<std::string> trouble = trouble_with(id);
  if (trouble && !trouble->empty()) {
    state_.troubles.erase(id);
    save_();
  }
  return trouble;
}

std::vector<Shift> Notebook::ask(const Question& question, const std::vector<std::string>& proven) {
  const std::string key =
      key_of(question) + examiner_.identity(question.from) + examiner_.identity(question.to);
  const auto known = state_.readings.find(key);
  if (known != state_.readings.end() && (!known->second.open || budget_ <= known->second.budget)) {
    note_stride(question, known->second.shifts);
    return known->second.shifts;
  }

  Reading reading = examiner_.answer(question);
  reading.budget = budget_;
  ++comparisons_;
  for (const Shift& shift : reading.shifts) {
    if (std::ranges::count(proven, shift.failed_at) == 0) continue;
    throw Error(ExitCode::failed,
                short_name(shift.failed_at) + " ran " + shift.name +
                    " before, but not now: " + shift.reason,
                "Run the same command again to go on from here.");
  }
  state_.readings[key] = reading;
  save_();
  note_stride(question, reading.shifts);
  return reading.shifts;
}

void Notebook::note_stride(const Question& question, const std::vector<Shift>& shifts) {
  const auto is_same = [&](const Stride& stride) {
    return key_of(stride.question) == key_of(question);
  };
  if (!shifts.empty() && std::ranges::none_of(path_, is_same))
    path_.push_back({question, shifts.front()});
}

std::string Notebook::middle_of(const std::string& stretch) const {
  return state_.middles.contains(stretch) ? state_.middles.at(stretch) : "";
}

void Notebook::note_middle(const std::string& stretch, const std::string& id) {
  state_.middles[stretch] = id;  // It is saved with the reading that follows.
}

}  // namespace lockstep::search

#include "results/readers/run_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/plain_text.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "judge/trimmed.hpp"

namespace lockstep::readers {
namespace {

/// A file's text goes to terminals, and is no place to send them commands from.
std::string printable(std::string_view text) {
  std::string kept(text.substr(0, longest_name));
  std::ranges::replace_if(
      kept, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return kept;
}

bool is_plausible(double cost) {
  return cost > 1e-30 && cost < 1e30;
}

}  // namespace

void RunBuilder::begin_file(const std::string& name) {
  file_name_ = name;
  knows_file_ = false;
  entries_ = 0;
  begin_run();
}

void RunBuilder::saw_format(const std::string& format) {
  knows_file_ = true;
  formats_.insert(format);
}

Workload* RunBuilder::add(const Entry& entry, const Unit& unit, Printed figure,
                          const Phases& shares) {
  const double cost = unit.cost(figure.value);
  if (!is_plausible(cost)) {
    add_lack(entry, Status::skipped, no_result(fmt::format("the figure is {:g}", figure.value)));
    return nullptr;
  }
  Account& account = account_of(entry);
  CaseRun& found = account.found;
  std::optional<Unit>& known = found.series.workload.unit;
  const bool is_first = !known;
  if (is_first) {
    known = {printable(unit.metric), printable(unit.name), unit.more_is_better, unit.scale,
             printable(unit.cost_unit)};
    found.cost.phases = shares;
  } else if (known->cost_unit != unit.cost_unit && known->cost_unit != printable(unit.cost_unit)) {
    refuse(entry.line, fmt::format("{} is in {} here, but was in {} before", found.name,
                                   printable(unit.name), known->name));
  }
  if (account.run != run_) close_run(account);
  account.run = run_;
  account.repetitions.push_back(cost);
  found.rounding_error =
      std::max(found.rounding_error, std::min(figure.step / figure.value, 1.0) / std::sqrt(12));
  return is_first ? &found.series.workload : nullptr;
}

void RunBuilder::add_lack(const Entry& entry, Status status, const std::string& reason) {
  CaseRun& found = account_of(entry).found;
  if (found.series.status == Status::failed) return;
  found.series.status = status;
  found.series.reason = printable(reason);
  if (status == Status::failed)
    found.series.reason += fmt::format(" ({}:{})", file_name_, entry.line);
}

void RunBuilder::add_fact(const std::string& name, std::string_view value) {
  constexpr std::size_t most_facts = 1000;
  constexpr std::size_t most_values = 4;
  if (value.empty() || facts_.size() == most_facts) return;
  std::set<std::string>& values = facts_[printable(name)];
  if (values.size() < most_values) values.insert(printable(value));
}

void RunBuilder::warn(std::size_t line, const std::string& doubt) {
  note(warning(fmt::format("{}:{}: {}.", file_name_, line, doubt)));
}

void RunBuilder::note(Note note) {
  constexpr std::size_t most_notes = 10;
  if (notes_.size() < most_notes) {
    note.text = printable(note.text);
    notes_.push_back(std::move(note));
  } else {
    ++notes_left_out_;
  }
}

void RunBuilder::refuse(std::size_t line, const std::string& cause,
                        const std::string& next_step) const {
  throw fault_at(file_name_, line, printable(cause), next_step);
}

Run RunBuilder::finish(const std::string& source) && {
  Run all{source, Source::files};
  all.fingerprint.shape = Shape::of_files(join({formats_.begin(), formats_.end()}, " and "));
  all.cases.reserve(accounts_.size());
  std::unordered_map<std::string, int> settings;
  for (const Account& account : accounts_) ++settings[account.found.name];
  std::set<std::string> names;
  for (Account& account : accounts_) {
    close_run(account);
    CaseRun& found = all.cases.emplace_back(std::move(account.found));
    if (settings[found.name] > 1 && !account.setting.empty()) {
      found.name += "/" + account.setting;
    }
    if (!names.insert(found.name).second) {
      throw Error(ExitCode::usage, source + " has two different cases called " + found.name);
    }
    if (found.repeats.size() == 1)
      found.rounding_error = std::max(found.rounding_error, account.scatter);
    if (found.repeats.empty() || found.series.status == Status::failed) continue;
    if (found.series.status == Status::skipped) {
      note(warning(fmt::format("{} is missing from some runs in {} ({}).", found.name, source,
                               found.series.reason)));
    }
    found.series.status = Status::measured;
    found.series.reason.clear();
    found.series.rounds = rounds_of_repeats(found.repeats);
    found.cost.typical = found.cost.mean = stats::median(found.repeats);
    for (auto& phase : found.cost.phases) phase.second *= found.cost.typical;
  }
  for (const auto& [name, values] : facts_) {
    all.fingerprint.software[name] = hide_secrets(name, join({values.begin(), values.end()}, ", "));
  }
  all.notes = std::move(notes_);
  if (notes_left_out_ > 0) {
    all.notes.emplace_back(counted(notes_left_out_, "more warning") + " on " + source +
                           " left out.");
  }
  return all;
}

RunBuilder::Account& RunBuilder::account_of(const Entry& entry) {
  if (entry.name.size() + entry.setting.size() > longest_name) {
    refuse(entry.line, fmt::format("a case's name is over {} bytes long", longest_name));
  }
  ++entries_;
  // Repeats come in the same order, so most need no looking up.
  if (++latest_ < accounts_.size() && accounts_[latest_].found.name == entry.name &&
      accounts_[latest_].setting == entry.setting) {
    return accounts_[latest_];
  }
  key_.assign(entry.name).append(1, '\0').append(entry.setting);
  const auto [place, is_new] = places_.try_emplace(key_, accounts_.size());
  latest_ = place->second;
  if (is_new) {
    if (accounts_.size() == most_cases) {
      refuse(entry.line, fmt::format("there are over {} cases", most_cases), "Split the input.");
    }
    accounts_.emplace_back().setting = printable(entry.setting);
    accounts_.back().found.name = printable(entry.name);
  }
  return accounts_[place->second];
}

void RunBuilder::close_run(Account& account) {
  std::vector<double>& repetitions = account.repetitions;
  if (repetitions.size() == 1) account.found.repeats.push_back(repetitions.front());
  if (repetitions.size() > 1) {
    account.found.repeats.push_back(stats::median(repetitions));
    account.scatter = stats::standard_error_of_median(repetitions) / account.found.repeats.back();
  }
  repetitions.clear();
}

}  // namespace lockstep::readers

#include "formats/run_builder.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>

#include "base/plain_text.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep::readers {
namespace {

bool is_plausible(double cost) {
  return cost > 1e-30 && cost < 1e30;
}

void shorten(Notes& notes, const std::string& source) {
  constexpr std::size_t max_notes = 10;
  if (notes.size() <= max_notes) return;
  const std::size_t left_out = notes.size() - max_notes;
  notes.resize(max_notes);
  notes.emplace_back(counted(left_out, "more warning") + " on " + source + " left out.");
}

}  // namespace

void RunBuilder::begin_file(const std::string& name) {
  file_name_ = name;
  knows_file_ = false;
  entries_ = 0;
  begin_run();
}

void RunBuilder::begin_occasion(RunMetadata metadata) {
  if (!keeps_occasions_apart()) return;
  for (std::string* text : {&metadata.subject, &metadata.host, &metadata.suite})
    *text = printable(*text);
  for (auto& fact : metadata.hardware) fact.second = printable(fact.second);
  current_ = &gathered_[std::move(metadata)];
}

void RunBuilder::begin_run(bool is_surely_a_repeat) {
  ++run_;
  is_surely_a_repeat_ = is_surely_a_repeat;
}

void RunBuilder::saw_format(const std::string& format) {
  knows_file_ = true;
  formats_.insert(format);
}

Workload* RunBuilder::add(const Entry& entry, const Unit& unit, Printed figure,
                          const Phases& shares) {
  const double cost = unit.cost(figure.value);
  if (!is_plausible(cost)) {
    add_missing(entry, Status::skipped, no_result(std::format("the figure is {:g}", figure.value)));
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
    refuse(entry.line, std::format("{} is in {} here, but was in {} before", found.name,
                                   printable(unit.name), known->name));
  }
  if (account.run != run_) {
    account.close_run();
    found.timed_seconds = 0;
  }
  account.run = run_;
  account.repetitions.push_back(cost);
  found.rounding_error =
      std::max(found.rounding_error, std::min(figure.step / figure.value, 1.0) / std::sqrt(12));
  if (is_plausible(figure.spread)) found.spread = std::max(found.spread, figure.spread);
  if (is_plausible(figure.timed_seconds)) found.timed_seconds += figure.timed_seconds;
  return is_first ? &found.series.workload : nullptr;
}

void RunBuilder::add_missing(const Entry& entry, Status status, const std::string& reason) {
  CaseRun& found = account_of(entry).found;
  if (found.series.status == Status::failed) return;
  found.series.status = status;
  found.series.reason = printable(reason);
  if (status == Status::failed)
    found.series.reason += std::format(" ({}:{})", file_name_, entry.line);
}

void RunBuilder::add_table(const Entry& entry, bool has_rows) {
  TableKey key(entry.name, entry.setting, entry.options);
  if (has_rows) {
    whole_tables_.insert(std::move(key));
  } else {
    empty_tables_.try_emplace(std::move(key), file_name_, entry.line);
  }
}

void RunBuilder::add_fact(const std::string& name, std::string_view value) {
  constexpr std::size_t max_facts = 1000;
  constexpr std::size_t max_values = 4;
  if (value.empty() || current_->facts.size() == max_facts) return;
  std::set<std::string>& values = current_->facts[printable(name)];
  if (values.size() < max_values) values.insert(printable(value));
}

void RunBuilder::warn(std::size_t line, const std::string& doubt) {
  note(warning(std::format("{}:{}: {}.", file_name_, line, doubt)));
}

void RunBuilder::note(Note note) {
  note.text = printable(note.text);
  notes_.push_back(std::move(note));
}

void RunBuilder::refuse(std::size_t line, const std::string& cause,
                        const std::string& next_step) const {
  throw fault_at(file_name_, line, printable(cause), next_step);
}

std::vector<DatedRun> RunBuilder::finish(const std::string& source) && {
  settle_empty_tables();
  std::vector<DatedRun> runs;
  for (auto& [metadata, gathered] : gathered_) {
    if (gathered.accounts.size() == 0) continue;
    Run run{source, Source::files};
    run.fingerprint.shape = Shape::of_files(join({formats_.begin(), formats_.end()}, " and "));
    run.is_profile = is_profile_;
    run.notes = std::exchange(notes_, {});
    run.cases = std::move(gathered.accounts).finish(source, run.notes);
    shorten(run.notes, source);
    for (const auto& [name, values] : gathered.facts) {
      run.fingerprint.software[name] =
          hide_secrets(name, join({values.begin(), values.end()}, ", "));
    }
    runs.push_back({metadata, std::move(run)});
  }
  return runs;
}

void RunBuilder::settle_empty_tables() {
  for (const auto& [key, place] : empty_tables_) {
    const auto& [name, setting, options] = key;
    file_name_ = place.first;
    if (whole_tables_.contains(key)) {
      warn(place.second, "the table of " + name + " has no rows, so it was cut off");
    } else {
      add_missing({place.second, name, setting, options}, Status::failed,
                  "its table is missing or has no rows, so the run was cut off");
    }
  }
}

Account& RunBuilder::account_of(const Entry& entry) {
  if (entry.name.size() + entry.setting.size() > longest_name) {
    refuse(entry.line, std::format("a case's name is over {} bytes long", longest_name));
  }
  ++entries_;
  Account& account = current_->accounts.of(entry);
  if (!account.first_place.empty()) return account;
  if (current_->accounts.size() > max_cases) {
    refuse(entry.line, std::format("there are over {} cases", max_cases), "Split the input.");
  }
  account.first_place = std::format("{}:{}", file_name_, entry.line);
  account.first_run = run_;
  account.repeats_are_certain = is_surely_a_repeat_;
  return account;
}

}  // namespace lockstep::readers

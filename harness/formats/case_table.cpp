#include "formats/case_table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "stats/estimate.hpp"

namespace lockstep::readers {
namespace {

constexpr double several_times = 3;

/// Says whether its runs fall into groups that are far apart. A rare stray run makes no group.
bool has_two_levels(const Account& account) {
  constexpr double coarse = 0.05;
  if (account.repeats_are_certain || account.found.repeats.size() < 2 ||
      account.found.rounding_error > coarse)
    return false;
  std::vector<double> costs = account.found.repeats;
  std::ranges::sort(costs);
  const std::size_t strays = costs.size() / 6;
  return costs[costs.size() - 1 - strays] >= several_times * costs[strays];
}

CaseRun case_of(Account account) {
  CaseRun& found = account.found;
  if (found.repeats.size() == 1)
    found.rounding_error = std::max(found.rounding_error, account.scatter);
  if (found.repeats.empty() || found.series.status == Status::failed) return std::move(found);
  found.series.status = Status::measured;
  found.series.reason.clear();
  found.series.rounds = rounds_of_repeats(found.repeats);
  found.cost.typical = found.cost.mean = stats::median(found.repeats);
  for (auto& phase : found.cost.phases) phase.second *= found.cost.typical;
  return std::move(found);
}

}  // namespace

void Account::close_run() {
  constexpr std::size_t enough_for_a_spread = 3;
  if (repetitions.size() == 1) found.repeats.push_back(repetitions.front());
  if (repetitions.size() > 1) {
    found.repeats.push_back(stats::median(repetitions));
    scatter = stats::standard_error_of_median(repetitions) / found.repeats.back();
  }
  if (repetitions.size() >= enough_for_a_spread) {
    double squares = 0;
    for (const double each : repetitions) squares += std::pow(each / found.repeats.back() - 1, 2);
    found.spread =
        std::max(found.spread, std::sqrt(squares / static_cast<double>(repetitions.size() - 1)));
  }
  repetitions.clear();
}

Account& CaseTable::of(const Entry& entry) {
  // Repeats come in the same order, so most need no looking up.
  if (++latest_ < accounts_.size() && accounts_[latest_].found.name == entry.name &&
      accounts_[latest_].setting == entry.setting && accounts_[latest_].options == entry.options) {
    return accounts_[latest_];
  }
  key_.assign(entry.name)
      .append(1, '\0')
      .append(entry.setting)
      .append(1, '\0')
      .append(entry.options);
  const auto [place, is_new] = places_.try_emplace(key_, accounts_.size());
  latest_ = place->second;
  if (is_new) {
    accounts_.emplace_back().setting = printable(entry.setting);
    accounts_.back().options = entry.options;
    accounts_.back().found.name = printable(entry.name);
  }
  return accounts_[latest_];
}

std::vector<CaseRun> CaseTable::finish(const std::string& source, Notes& notes) && {
  for (Account& account : accounts_) account.close_run();
  refuse_unlike_repeats();
  tell_names_apart();
  std::vector<CaseRun> cases;
  cases.reserve(accounts_.size());
  std::set<std::string> names;
  for (Account& account : accounts_) {
    const CaseRun& found = account.found;
    if (!names.insert(found.name).second) {
      throw Error(ExitCode::usage, source + " has two different cases called " + found.name);
    }
    if (!found.repeats.empty() && found.series.status == Status::skipped) {
      notes.push_back(warning(std::format("{} is missing from some runs in {} ({}).", found.name,
                                          source, found.series.reason)));
    }
    cases.push_back(case_of(std::move(account)));
  }
  return cases;
}

/// One size of a long table may jump by itself. A quarter of them do not.
void CaseTable::refuse_unlike_repeats() const {
  std::map<std::size_t, std::pair<std::size_t, std::vector<const Account*>>> tables;
  for (const Account& account : accounts_) {
    auto& [size, unlike] = tables[account.first_run];
    ++size;
    if (has_two_levels(account)) unlike.push_back(&account);
  }
  for (const auto& [size, unlike] : tables | std::views::values) {
    if (4 * unlike.size() < size) continue;
    const Account& account = *unlike.front();
    const auto [least, most] = std::ranges::minmax(account.found.repeats);
    throw Error(ExitCode::usage,
                std::format("{}: {} comes {} times, and its figures differ by a factor of {:.1f}, "
                            "so they are no repeats",
                            account.first_place, account.found.name, account.found.repeats.size(),
                            most / least),
                "Compare each configuration by itself, or put its command above each table. In a "
                "CSV, add a column that names it, or one headed 'run' if they are repeats.");
  }
}

void CaseTable::tell_names_apart() {
  std::unordered_map<std::string, std::vector<Account*>> namesakes;
  for (Account& account : accounts_) namesakes[account.found.name].push_back(&account);
  for (const auto& group : namesakes | std::views::values) {
    if (group.size() == 1) continue;
    std::map<std::string, std::size_t> uses;
    for (const Account* account : group) {
      for (const std::string& option : split(account->options, '\n')) ++uses[option];
    }
    for (Account* account : group) {
      for (const std::string& option : split(account->options, '\n')) {
        if (uses[option] < group.size()) account->found.name += "/" + printable(option);
      }
      if (!account->setting.empty()) account->found.name += "/" + account->setting;
    }
  }
}

std::string printable(std::string_view text) {
  std::string kept(text.substr(0, longest_name));
  std::ranges::replace_if(
      kept, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return kept;
}

}  // namespace lockstep::readers

#include "measure/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Only one of them could be measured.
void refuse_shared_names(const ProbedSide& side, const std::vector<std::string>& selected) {
  for (const protocol::CaseEntry& entry : side.cases) {
    if (!entry.ambiguous || std::ranges::count(selected, entry.name) == 0) continue;
    throw Error(ExitCode::usage,
                fmt::format("{} has several cases named {}", side.side.title(), entry.name),
                "Give each a name of its own, as with ->Name(...), or exclude them.");
  }
}

}  // namespace

std::function<bool(const std::string&)> name_filter(const Settings& settings) {
  const bool negated = settings.filter.starts_with('-');  // As in Google Benchmark.
  const auto is_found = searcher_for("--filter", settings.filter.substr(negated ? 1 : 0));
  return [=, also = settings.also,
          exclusions = settings.rules.exclusions](const std::string& name) {
    return (is_found(name) != negated || also.contains(name)) &&
           std::ranges::none_of(exclusions, [&](const Rule& rule) { return rule.matches(name); });
  };
}

std::function<bool(const std::string&)> management_filter(const Settings& settings) {
  if (settings.management_network.empty()) return {};
  searcher_for("--management-network",
               settings.management_network);  // To refuse it as it was typed.
  return searcher_for("--management-network", "^(?:" + settings.management_network + ")$");
}

std::vector<std::string> select_cases(const std::vector<ProbedSide>& sides,
                                      const Settings& settings) {
  const auto matches = name_filter(settings);
  std::set<std::string> seen;
  std::vector<std::string> selected;
  bool large_match = false;
  for (const ProbedSide& side : sides) {
    for (const protocol::CaseEntry& entry : side.cases) {
      learn_public_name(entry.name);
      const bool is_minor = settings.filter.empty() && side.minor_cases.contains(entry.name);
      if (is_minor && !settings.also.contains(entry.name)) continue;
      if (!seen.insert(entry.name).second || !matches(entry.name)) continue;
      large_match = large_match || entry.large;
      if (!entry.large || settings.large || settings.also.contains(entry.name)) {
        selected.push_back(entry.name);
      }
    }
  }
  refuse_shared_names(sides.back(), selected);
  if (!selected.empty()) return selected;

  const std::string worker = sides.back().side.title();
  if (seen.empty()) {
    throw Error(ExitCode::failed, worker + " has no cases",
                "Register one with BENCHMARK or lockstep::add_case.");
  }
  if (settings.filter.empty() && !large_match) {
    throw Error(ExitCode::usage, settings.rules.file + " excludes every case");
  }
  if (large_match) {
    throw Error(ExitCode::usage, "only large cases are selected", "Add --large to run them.");
  }
  throw Error(
      ExitCode::usage,
      fmt::format("--filter '{}' matches none of the {}", settings.filter,
                  counted(seen.size(), "case")),
      fmt::format("See their names with: lockstep list {}{}",
                  sides.back().side.command.empty() ? "" : "--command ", shell_quote(worker)));
}

}  // namespace lockstep

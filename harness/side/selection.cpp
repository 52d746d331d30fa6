#include "side/selection.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Only one of them could be measured.
void refuse_shared_names(const Side& side, const std::vector<std::string>& names) {
  for (const protocol::CaseEntry& entry : side.cases) {
    if (!entry.ambiguous || !std::ranges::contains(names, entry.name)) continue;
    throw Error(ExitCode::usage,
                std::format("{} has several cases named {}", side.launch.title(), entry.name),
                "Give each a name of its own, as with ->Name(...), or exclude them.");
  }
}

}  // namespace

Notes note_on_minor_cases(const std::vector<Side>& sides, const Selection& selection) {
  const auto left_out =
      std::ranges::count_if(sides.front().minor_cases, [&](const std::string& name) {
        return std::ranges::all_of(sides, [&](const Side& side) {
          return side.minor_cases.contains(name) || !side.has_case(name);
        });
      });
  if (left_out == 0 || !selection.filter.empty()) return {};
  return {Note("Left out, for having under 1% of the kernels' time each: " +
               counted(left_out, "label") + ". A --filter can select any.")};
}

std::vector<std::string> select_cases(const std::vector<Side>& sides, const Selection& selection) {
  if (const std::optional<Run>& figures = sides.back().figures)
    return selected(*figures, selection).case_names();
  const auto matches = selection.matcher();
  std::set<std::string> seen;
  std::vector<std::string> names;
  bool large_match = false;
  for (const Side& side : sides) {
    for (const protocol::CaseEntry& entry : side.cases) {
      const bool is_minor = selection.filter.empty() && side.minor_cases.contains(entry.name);
      if (is_minor && !selection.also.contains(entry.name)) continue;
      if (!seen.insert(entry.name).second || !matches(entry.name)) continue;
      large_match = large_match || entry.large;
      if (!entry.large || selection.takes_large(entry.name)) {
        names.push_back(entry.name);
      }
    }
  }
  refuse_shared_names(sides.back(), names);
  if (!names.empty()) return names;

  const std::string worker = sides.back().launch.title();
  if (seen.empty()) {
    throw Error(ExitCode::failed, worker + " has no cases",
                "Register one with BENCHMARK or lockstep::add_case.");
  }
  if (selection.filter.empty() && !large_match) {
    throw Error(ExitCode::usage, selection.rules_file + " excludes every case");
  }
  if (large_match) {
    throw Error(ExitCode::usage, "only large cases are selected", "Add --large to run them.");
  }
  throw Error(
      ExitCode::usage,
      std::format("--filter '{}' matches none of the {}", selection.filter,
                  counted(seen.size(), "case")),
      std::format("See their names with: lockstep list {}{}",
                  !sides.back().launch.is_command() ? "" : "--command ", shell_quote(worker)));
}

}  // namespace lockstep

#include "model/experiment.hpp"

#include <algorithm>
#include <format>

#include "base/process/pattern.hpp"
#include "base/text.hpp"

namespace lockstep {

std::function<bool(const std::string&)> Selection::matcher() const {
  const bool negated = filter.starts_with('-');  // Google Benchmark does the same.
  const auto is_found = searcher_for("--filter", filter.substr(negated ? 1 : 0));
  return [is_found, negated, *this](const std::string& name) {
    if (required.contains(name)) return true;
    return (is_found(name) != negated || also.contains(name)) &&
           std::ranges::none_of(exclusions, [&](const Rule& rule) { return rule.matches(name); });
  };
}

Run selected(Run run, const Selection& selection) {
  if (selection.filter.empty() && selection.exclusions.empty()) return run;
  const std::string all = counted(run.cases.size(), "case");
  const auto matches = selection.matcher();
  std::erase_if(run.cases, [&](const CaseRun& each) { return !matches(each.name); });
  if (!run.cases.empty()) return run;
  if (selection.filter.empty())
    throw Error(ExitCode::usage, selection.rules_file + " excludes every case");
  throw Error(
      ExitCode::usage,
      std::format("--filter '{}' matches none of the {} in {}", selection.filter, all, run.name),
      "See their names with: lockstep list " + shell_quote(run.name));
}

}  // namespace lockstep

#include "report/bisect_issue.hpp"

#include <fmt/format.h>

#include <optional>
#include <vector>

#include "base/text.hpp"
#include "report/causes.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

std::string as_typed(const Suspect& end) {
  return end.typed.empty() ? end.id : end.typed;
}

std::string in_backticks(const std::string& text) {
  return "`" + replace_all(replace_all(text, "`", "'"), "\n", " ") + "`";
}

std::string table_for_issue(const Culprit& finding, const Bisection& bisection) {
  constexpr int max_rows = 10;
  std::string table =
      "| case | before | after | change | 95% interval |\n| --- | --: | --: | --: | --: |\n";
  int rows = 0;
  for (const CaseChange& change : finding.changes) {
    if (change.verdict != finding.changes.front().verdict || ++rows > max_rows) continue;
    const auto [before, after] = step_times(change, bisection);
    const std::optional<CostRatio> ratio = cost_ratio_of(change, bisection);
    table += fmt::format("| {} | {} | {} | {} | {} |\n",
                         replace_all(in_backticks(change.name), "|", "\\|"), before, after,
                         format_change(ratio), format_interval(ratio));
  }
  return rows > max_rows ? table + "\nAnd " + counted(rows - max_rows, "more case") + ".\n" : table;
}

std::string describe_machine(const Fingerprint& print) {
  std::vector<std::string> parts = {describe_build(print), describe(print.shape)};
  for (const char* part : {"cpu", "gpu"}) {
    if (print.hardware.contains(part)) parts.push_back(print.hardware.at(part));
  }
  std::erase(parts, "");
  return join(parts, "; ");
}

std::string issue_text(const Culprit& finding, const Bisection& bisection,
                       const std::string& command) {
  std::vector<std::string> suspects;
  suspects.reserve(finding.suspects.size());
  for (const Suspect& suspect : finding.suspects) {
    suspects.push_back((suspect.undone ? "the lack of " : "") + suspect.id +
                       (suspect.subject.empty() ? "" : " (" + in_backticks(suspect.subject) + ")"));
  }
  const CaseChange& first = finding.changes.front();
  const double ratio = cost_ratio_of(first, bisection).value_or(CostRatio()).estimate;
  std::string text = fmt::format(
      "A bisect between {} and {} leads to {}, with which {} takes {:.1f}% {} time.\n\nMeasured "
      "against {}, with the two builds taking turns on one machine:\n\n{}",
      as_typed(bisection.good), as_typed(bisection.bad), join(suspects, " or "),
      in_backticks(first.name), 100 * std::abs(ratio - 1), ratio > 1 ? "more" : "less",
      finding.from, table_for_issue(finding, bisection));
  for (const std::string& cause : cause_sentences(finding.explanation))
    text += "\nLikely cause: " + replace_all(cause, "<", "\\<") + "\n";
  if (const std::string machine = describe_machine(bisection.fingerprint); !machine.empty())
    text += "\nSetup, at " + as_typed(bisection.bad) + ": " + machine + ".\n";
  if (!command.empty())
    text += "\nTo reproduce:\n\n    " + replace_all(command, "\n", "\n    ") + "\n";
  return trim(text);
}

}  // namespace

Section issue_section(const Bisection& bisection, const std::string& command) {
  Section section{"issue", "To paste into an issue", "", Section::Place::advice};
  for (const Culprit& finding : bisection.findings) {
    if (finding.kind != Culprit::Kind::jump || !bisection.timed) continue;
    section.add(
        CodeBlock{issue_text(finding, bisection, command), Detail::summary, false, "markdown"});
  }
  return section;
}

std::pair<std::string, std::string> step_times(const CaseChange& change,
                                               const Bisection& bisection) {
  const std::optional<CostRatio> ratio = cost_ratio_of(change, bisection);
  if (!change.from_seconds || !ratio) return {};
  return {format_duration(*change.from_seconds),
          format_duration(*change.from_seconds * ratio->estimate)};
}

}  // namespace lockstep::report

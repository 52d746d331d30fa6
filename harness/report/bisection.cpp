#include "report/bisection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/resources.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

using Kind = Finding::Kind;

constexpr std::size_t most_shown = 12;

std::string title_of(const Suspect& suspect) {
  return trim(short_name(suspect.id) + " " + suspect.subject);
}

std::string interval_of(const CaseChange& change, const Bisection& bisection) {
  const auto interval = cost_interval(change, bisection);
  return interval ? format_change(interval->first) + " to " + format_change(interval->second) : "";
}

/// Cases that did not move are only counted.
std::string table_of(const std::vector<CaseChange>& changes, const Bisection& bisection,
                     const Terminal& terminal) {
  Table table("<>><", {bisection.timed ? "case" : "kernel", bisection.timed ? "time" : "",
                       bisection.timed ? "95% interval" : "", "verdict"});
  std::size_t shown = 0;
  std::size_t same = 0;
  for (const CaseChange& change : changes) {
    same += change.verdict == Verdict::same ? 1 : 0;
    if (change.verdict == Verdict::same || (!bisection.timed && shown == most_shown)) continue;
    const bool sized = bisection.timed && change.is_measured();
    const Verdict verdict = plain_verdict(change.verdict, bisection);
    table.add({change.name, sized ? format_change(cost_ratio(change.size, bisection)) : "",
               sized ? interval_of(change, bisection) : "", std::string(to_string(verdict))},
              style_of(verdict));
    if (!change.is_measured()) table.add_remark(change.reason);
    ++shown;
  }
  const char* noun = bisection.timed ? "case" : "kernel";
  std::string text = shown > 0 ? table.render(terminal) : "";
  if (shown + same < changes.size())
    text += fmt::format("  {} more changed.\n", changes.size() - shown - same);
  return text + (same > 0 ? "  " + counted(same, noun) + " did not move.\n" : "");
}

std::string range_of(const Finding& finding, const Bisection& bisection) {
  return fmt::format("the {} after {}, up to {}", counted(finding.suspects.size(), bisection.noun),
                     short_name(finding.from), short_name(finding.to));
}

std::string heading_of(const Finding& finding, const Bisection& bisection) {
  const std::string range = range_of(finding, bisection);
  switch (finding.kind) {
    case Kind::step:
      if (finding.suspects.size() == 1) return "Culprit";
      return "Culprit: one of " + range + ". Those between cannot be measured.";
    case Kind::creep:
      return fmt::format("A slow creep over {}. No one of them adds {}.", range,
                         bisection.timed
                             ? fmt::format("{:.1f}%", 100 * std::expm1(finding.least_step))
                             : "enough to count");
    case Kind::unconfirmed:
      return "Not settled: the signs point to " + range + ", but the noise leaves it open.";
    case Kind::unbuilt:
      break;
  }
  return "Narrowed to " + range + ". More must be built.";
}

std::string suspects_of(const Finding& finding) {
  if (finding.kind != Kind::step && finding.suspects.size() > 1) return "";
  std::string text;
  for (const Suspect& suspect : finding.suspects) {
    text += "  " + title_of(suspect) + "\n";
    if (!suspect.author.empty()) text += "      by " + suspect.author + "\n";
    if (suspect.undone)
      text += "      The good end has it and the bad end lacks it: the change is its loss.\n";
    const std::vector<std::string> lines = split(suspect.trouble, '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i < 2 || i + 1 == lines.size())
        text += "      " + lines[i] + "\n";  // The cause, and its log.
    }
  }
  if (!finding.merge.empty())
    text += "      brought in by the merge " + short_name(finding.merge) + "\n";
  return text;
}

std::string section_of(const Finding& finding, const Bisection& bisection,
                       const Terminal& terminal) {
  std::string text = "\n" + terminal.paint(heading_of(finding, bisection), Style::bold) + "\n" +
                     suspects_of(finding);
  if (bisection.timed || finding.kernels.empty()) {
    text += fmt::format("Measured afresh, {} to {}:\n{}", short_name(finding.from),
                        short_name(finding.to), table_of(finding.changes, bisection, terminal));
  }
  std::vector<const CaseVerdict*> kernels;
  kernels.reserve(finding.kernels.size());
  for (const CaseVerdict& row : finding.kernels) kernels.push_back(&row);
  return kernels.empty() ? text
                         : text + "GPU resources:\n" + render_kernel_changes(kernels, terminal);
}

std::string blame_for(const Finding& finding, const Bisection& bisection) {
  const CaseChange& change = finding.changes.front();
  std::string who = "one of " + range_of(finding, bisection) + ",";
  if (finding.kind == Kind::creep) {
    who = "a creep over " + range_of(finding, bisection) + ",";
  } else if (finding.suspects.size() == 1) {
    who = (finding.suspects.front().undone ? "the lack of " : "") +
          short_name(finding.suspects.front().id);
  }
  if (!bisection.timed)
    return fmt::format("{} makes {} {}.", who, change.name, bisection.faster ? "better" : "worse");
  return fmt::format("{} makes {} take {:.1f}% {} time.", who, change.name,
                     100 * std::abs(cost_ratio(change.size, bisection) - 1),
                     bisection.faster ? "less" : "more");
}

std::string why_undecided(const Bisection& bisection) {
  if (!bisection.to_install.empty()) {
    return fmt::format("install {}, and give the same command with --installed {}",
                       bisection.to_install, shell_quote(bisection.to_install));
  }
  if (!bisection.wanted.empty()) {
    return "run the same command with --build-only, which builds just what is lacking, and then "
           "this one again.";
  }
  const bool differ = std::ranges::count(bisection.ends, Verdict::slower, &CaseChange::verdict) > 0;
  return std::string(differ ? "the ends differ, but no step could be confirmed"
                            : "it is not clear that the ends differ") +
         ", so nothing is blamed. It goes on from here with a larger --budget or, in step mode, a "
         "smaller --drift.";
}

std::string sentence_for(const Bisection& bisection) {
  if (bisection.verdict == Verdict::undecided) return why_undecided(bisection);
  if (bisection.verdict == Verdict::same) {
    const bool other_way =
        std::ranges::count(bisection.ends, Verdict::faster, &CaseChange::verdict) > 0;
    const char* hint = bisection.faster ? " Without --faster, it would look for the loss."
                                        : " With --faster, it would look for the gain.";
    return fmt::format("the bad end is no {} than the good one, so nothing is blamed.{}",
                       bisection.faster ? "faster" : "slower", other_way ? hint : "");
  }
  if (bisection.verdict != Verdict::slower)
    return "the ends could not be compared; their cases say why.";
  std::vector<std::string> blames;
  for (const Finding& finding : bisection.findings) {
    if (finding.kind == Kind::step || finding.kind == Kind::creep)
      blames.push_back(blame_for(finding, bisection));
  }
  return join(blames, "\n  and ");
}

}  // namespace

Headline headline_of(const Bisection& bisection) {
  Headline headline{replace_all(sentence_for(bisection), "\n ", "")};
  for (const Finding& finding : bisection.findings) {
    if (finding.kind != Kind::step) continue;
    for (const Suspect& suspect : finding.suspects) {
      headline.causes.push_back(bisection.noun + " " + title_of(suspect));
    }
  }
  return headline;
}

std::string render(const Bisection& bisection, const Terminal& terminal) {
  std::string text = fmt::format(
      "good: {}\nbad:  {}\n{} and {} in this run{}\n", title_of(bisection.good),
      title_of(bisection.bad), counted(bisection.builds, "build"),
      counted(bisection.comparisons, "comparison"), bisection.timed ? "" : "; nothing was timed");
  if (!bisection.ends.empty()) {
    text += "\n" + terminal.paint("Do the ends differ?", Style::bold) + "\n" +
            table_of(bisection.ends, bisection, terminal);
  }
  for (const Finding& finding : bisection.findings)
    text += section_of(finding, bisection, terminal);
  text += note_lines(bisection.notes);
  if (bisection.verdict == Verdict::undecided)
    text += "\nThe state is in " + bisection.state_file + "\n";
  return text + verdict_line(plain_verdict(bisection.verdict, bisection), sentence_for(bisection),
                             terminal);
}

}  // namespace lockstep

#include "report/bisection.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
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
    table += std::format("| {} | {} | {} | {} | {} |\n",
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
  std::string text = std::format(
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

using Kind = Culprit::Kind;

constexpr std::size_t max_shown = 12;

std::string title_of(const Suspect& suspect) {
  const std::string name = suspect.typed.empty()
                               ? short_name(suspect.id)
                               : suspect.typed + " (" + short_name(suspect.id) + ")";
  return trim(name + " " + suspect.subject);
}

/// Cases that did not move are only counted.
void add_changes(Section& section, const std::vector<CaseChange>& changes,
                 const Bisection& bisection, Detail detail) {
  const char* noun = bisection.timed ? "case" : "kernel";
  Table table{"`>>>>=<", {noun, "before", "after", "change", "95% interval", "", "verdict"}, noun};
  const bool has_times = std::ranges::any_of(
      changes, [](const CaseChange& change) { return change.from_seconds.has_value(); });
  if (!has_times)
    table.headings = {
        noun, "",       "", bisection.timed ? "time" : "", bisection.timed ? "95% interval" : "",
        "",   "verdict"};
  if (!has_times) table.columns = "`==>>=<";
  IntervalScale scale;
  for (const CaseChange& change : changes) scale.include(cost_ratio_of(change, bisection));
  std::size_t shown = 0;
  std::size_t same = 0;
  for (const CaseChange& change : changes) {
    same += change.verdict == Verdict::same ? 1 : 0;
    const bool is_shown = change.verdict != Verdict::same && (bisection.timed || shown < max_shown);
    shown += is_shown ? 1 : 0;
    const std::optional<CostRatio> ratio = cost_ratio_of(change, bisection);
    const Verdict verdict = plain_verdict(change.verdict, bisection);
    const auto [before, after] = step_times(change, bisection);
    table.add({change.name, before, after, format_change(ratio), format_interval(ratio),
               scale.cell(ratio, verdict), TableCell::of(verdict)},
              is_shown ? detail : Detail::folded);
    if (!change.is_measured()) table.add_remark(change.reason);
  }
  section.add(std::move(table));
  if (shown + same < changes.size())
    section.add_item(std::format("{} more changed.", changes.size() - shown - same));
  if (same > 0) section.add_item(counted(same, noun) + " did not move.");
}

std::string range_of(const Culprit& finding, const Bisection& bisection) {
  return std::format("the {} after {}, up to {}", counted(finding.suspects.size(), bisection.noun),
                     short_name(finding.from), short_name(finding.to));
}

std::string heading_of(const Culprit& finding, const Bisection& bisection) {
  const std::string range = range_of(finding, bisection);
  switch (finding.kind) {
    case Kind::jump:
      if (finding.suspects.size() == 1)
        return "Culprit: " + short_name(finding.suspects.front().id);
      return "Culprit: one of " + range + ". Those between cannot be measured.";
    case Kind::creep:
      if (finding.min_jump == 0) return "A slow creep over " + range + ".";
      return std::format("A slow creep over {}. No one of them adds {}.", range,
                         bisection.timed
                             ? std::format("{:.1f}%", 100 * std::expm1(finding.min_jump))
                             : "enough to count");
    case Kind::unconfirmed:
      return "Not settled: the signs point to " + range + ", but the noise leaves it open.";
    case Kind::unbuilt:
      break;
  }
  return "Narrowed to " + range + ". More must be built.";
}

std::string describe_files(const std::vector<std::string>& files) {
  constexpr std::size_t max_named = 6;
  const std::size_t named = std::min(files.size(), max_named);
  return std::format(
      "changes {}{}", join({std::from_range, std::span(files).first(named)}, ", "),
      named < files.size() ? " and " + counted(files.size() - named, "more file") : "");
}

void add_suspects(Section& section, const Culprit& finding) {
  if (finding.kind != Kind::jump && finding.suspects.size() > 1) return;
  for (const Suspect& suspect : finding.suspects) {
    std::vector<std::string> lines = {title_of(suspect)};
    if (!suspect.author.empty()) lines.push_back("by " + suspect.author);
    if (!suspect.files.empty()) lines.push_back(describe_files(suspect.files));
    if (suspect.undone)
      lines.emplace_back("The good end has it and the bad end lacks it: the change is its loss.");
    const std::vector<std::string> problem = split(suspect.problem, '\n');
    for (std::size_t i = 0; i < problem.size(); ++i) {
      if (i < 2 || i + 1 == problem.size())
        lines.push_back(problem[i]);  // This gives the cause, and its log.
    }
    if (&suspect == &finding.suspects.back() && !finding.merge.empty())
      lines.push_back("brought in by the merge " + short_name(finding.merge));
    section.add_item(join(lines, "\n    "), Detail::summary);
  }
}

Section finding_section(const Culprit& finding, const Bisection& bisection) {
  Section section{"culprits", heading_of(finding, bisection), "", Section::Place::cause};
  add_suspects(section, finding);
  if (bisection.timed || finding.kernels.empty()) {
    section.add(Paragraph{
        std::format("Measured afresh, {} to {}:", short_name(finding.from), short_name(finding.to)),
        Paragraph::Kind::plain, Detail::summary});
    add_changes(section, finding.changes, bisection, Detail::summary);
  }
  add_executables(section, finding.old_executable, finding.new_executable);
  if (finding.kernels.empty()) return section;
  std::vector<const Finding*> kernels;
  kernels.reserve(finding.kernels.size());
  for (const Finding& row : finding.kernels) kernels.push_back(&row);
  section.add(Paragraph{"GPU resources:"});
  add_kernel_changes(section, kernels);
  return section;
}

Section path_section(const Bisection& bisection) {
  Table table{
      "><`=>><",
      {"", "to learn", "compared", "from the good end to the bad", "time", "95% interval", ""},
      "comparison"};
  double last = 1;
  for (const SearchMove& move : bisection.path)
    last = std::max(last, static_cast<double>(move.to.value_or(0)));
  for (const auto& [query, change, from, to] : bisection.path) {
    // Halving stops as soon as it knows the side, so its verdict is not one to show.
    const bool steers = query.purpose == Query::Purpose::half;
    const Verdict verdict = plain_verdict(change.verdict, bisection);
    TableCell place = from && to ? "" : "on a branch";
    if (from && to) {
      place.tracks = {{{0, 1, "ground"},
                       {static_cast<double>(*from) / last, static_cast<double>(*to) / last,
                        steers ? "old" : std::string(to_string(verdict))}}};
    }
    const std::optional<CostRatio> ratio = cost_ratio_of(change, bisection);
    table.add({std::to_string(table.rows.size() + 1),
               steers ? "which half" : std::string(to_string(query.purpose)),
               short_name(query.from) + " → " + short_name(query.to), place, format_change(ratio),
               format_interval(ratio), steers ? TableCell() : TableCell::of(verdict)},
              Detail::page);
  }
  Section section{"path", "The search", "", Section::Place::picture};
  section.add(std::move(table));
  return section;
}

std::string blame_for(const Culprit& finding, const Bisection& bisection) {
  const CaseChange& change = finding.changes.front();
  std::string who = "one of " + range_of(finding, bisection) + ",";
  if (finding.kind == Kind::creep) {
    who = "a creep over " + range_of(finding, bisection) + ",";
  } else if (finding.suspects.size() == 1) {
    who = (finding.suspects.front().undone ? "the lack of " : "") +
          short_name(finding.suspects.front().id);
  }
  if (!bisection.timed)
    return std::format("{} makes {} {}.", who, change.name, bisection.faster ? "better" : "worse");
  return std::format("{} makes {} take {:.1f}% {} time.", who, change.name,
                     100 * std::abs(std::exp(bisection.faster ? -change.size : change.size) - 1),
                     bisection.faster ? "less" : "more");
}

std::string why_undecided(const Bisection& bisection) {
  if (!bisection.to_install.empty()) {
    return std::format("install {}, and give the same command with --installed {}",
                       bisection.to_install, shell_quote(bisection.to_install));
  }
  if (!bisection.wanted.empty()) {
    return "run the same command with --build-only, which builds just what is lacking, and then "
           "this one again.";
  }
  const bool differ = std::ranges::contains(bisection.ends, Verdict::slower, &CaseChange::verdict);
  return std::string(differ ? "the ends differ, but no jump could be confirmed"
                            : "it is not clear that the ends differ") +
         ", so nothing is blamed. It goes on from here with a larger --budget or, in step mode, a "
         "smaller --drift.";
}

std::string verdict_in_words(const Bisection& bisection) {
  if (bisection.verdict == Verdict::undecided) return why_undecided(bisection);
  if (bisection.verdict == Verdict::same) {
    const bool other_way =
        std::ranges::contains(bisection.ends, Verdict::faster, &CaseChange::verdict);
    const char* hint = bisection.faster ? " Without --faster, it would look for the loss."
                                        : " With --faster, it would look for the gain.";
    return std::format("the bad end is no {} than the good one, so nothing is blamed.{}",
                       bisection.faster ? "faster" : "slower", other_way ? hint : "");
  }
  if (bisection.verdict != Verdict::slower)
    return "the ends could not be compared; their cases say why.";
  std::vector<std::string> blames;
  for (const Culprit& finding : bisection.findings) {
    if (finding.kind == Kind::jump || finding.kind == Kind::creep)
      blames.push_back(blame_for(finding, bisection));
  }
  return join(blames, "\n  and ");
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

std::string conclusion(const Bisection& bisection) {
  std::string text = verdict_in_words(bisection);
  for (const Culprit& finding : bisection.findings) {
    const std::string which = bisection.findings.size() > 1 ? " at " + short_name(finding.to) : "";
    for (const std::string& cause : cause_sentences(finding.explanation))
      text += std::format("\nLikely cause{}: {}", which, cause);
    if (const std::string none = without_cause(finding.explanation); !none.empty())
      text += "\n  " + none;
  }
  return text;
}

Headline headline_of(const Bisection& bisection) {
  Headline headline{replace_all(verdict_in_words(bisection), ".\n  and ", ", and ")};
  for (const Culprit& finding : bisection.findings) {
    if (finding.kind != Kind::jump) continue;
    for (const Suspect& suspect : finding.suspects) {
      headline.causes.push_back(bisection.noun + " " + title_of(suspect));
    }
    const std::string which =
        bisection.findings.size() > 1 ? "at " + short_name(finding.to) + ", " : "";
    for (const std::string& cause : cause_sentences(finding.explanation))
      headline.causes.push_back(which + cause);
    if (const std::string none = without_cause(finding.explanation); !none.empty())
      headline.details.push_back(none);
  }
  return headline;
}

Sections sections_of(const Bisection& bisection) {
  Section ends{"cases", "Do the ends differ?"};
  add_changes(ends, bisection.ends, bisection,
              bisection.findings.empty() ? Detail::summary : Detail::normal);
  Section opening =
      opening_section({"good: " + title_of(bisection.good), "bad:  " + title_of(bisection.bad)});
  for (Block& line : opening.blocks) std::get<Paragraph>(line).detail = Detail::summary;
  opening.add(Paragraph{std::format("{} and {} in this run{}", counted(bisection.builds, "build"),
                                    counted(bisection.comparisons, "comparison"),
                                    bisection.timed ? "" : "; nothing was timed")});
  Sections sections = {opening, ends};
  for (const Culprit& finding : bisection.findings) {
    sections.push_back(finding_section(finding, bisection));
    if (finding.explanation.profile)
      sections.push_back(causes_section(finding.changes.at(0).name, finding.explanation));
  }
  sections.insert(sections.end(), {path_section(bisection), notes_section(bisection.notes)});
  if (bisection.verdict == Verdict::undecided)
    sections.back().add(
        Paragraph{"The state is in " + bisection.state_file, Paragraph::Kind::note});
  return sections;
}

}  // namespace lockstep::report

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"

namespace lockstep::publish {
namespace {

constexpr std::size_t most_lines = 15;

/// On one line, and short, but not cut within a character.
std::string shortened(std::string words, std::size_t longest) {
  std::ranges::replace_if(
      words, [](unsigned char c) { return c < ' '; }, ' ');
  if (words.size() <= longest) return words;
  while (longest > 0 && (static_cast<unsigned char>(words[longest]) & 0xC0) == 0x80) --longest;
  return words.substr(0, longest) + "…";
}

/// Nothing in it becomes markup, a link, a mention or a reference to an issue.
std::string prose(const std::string& words) {
  std::string escaped;
  for (const char c : replace_all(shortened(words, 400), "://", ":\u200B//")) {
    if (std::string_view("\\`*_[]<>|&~!$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
    if (c == '@' || c == '#') escaped += "\u200B";
  }
  return replace_all(escaped, "www.", "www\u200B.");
}

std::string code(const std::string& words) {
  if (trim(words).empty()) return "";
  // No backslash may come before the one that keeps a bar from ending the cell.
  const std::string inside =
      replace_all(replace_all(shortened(words, 150), "`", "'"), "\\|", "\\ |");
  return "`" + replace_all(inside, "|", "\\|") + "`";
}

std::string code_block(const std::string& words) {
  std::string fence = "```";
  while (words.find(fence) != std::string::npos) fence += '`';
  return fmt::format("\n{0}sh\n{1}\n{0}\n", fence, shortened(words, 4000));
}

/// The first lines under their heading, and a count of the rest. Empty if there are none.
std::string limited(const std::string& heading, const std::vector<std::string>& lines,
                    std::size_t most = most_lines) {
  if (lines.empty()) return "";
  std::string all = "\n" + heading;
  for (const std::string& line : lines | std::views::take(most)) all += line + "\n";
  return lines.size() <= most ? all : all + fmt::format("\nAnd {} more.\n", lines.size() - most);
}

std::string cases_table(const Saved& saved) {
  std::vector<std::string> lines;
  std::map<std::string, int> quiet;
  for (const Row& row : saved.rows) {
    const bool tells = row.has_moved() || row.verdict == "measured" ||
                       (row.gates && row.verdict == "undecided" && lines.size() < 5);
    if (!tells) {
      quiet[row.verdict] += row.gates ? 1 : 0;
      continue;
    }
    lines.push_back(
        fmt::format("| {} | {} | {} | {} | {} | {}{} |",
                    trim(code(row.name) + " " + prose(row.cell)), figure_text(row.before),
                    trim(figure_text(row.after) + " " + prose(row.unit)), change_text(row.ratio),
                    interval_text(row), prose(row.verdict), row.gates ? "" : ", does not count"));
  }
  std::vector<std::string> counts;
  for (const auto& [verdict, count] : quiet | std::views::take(most_lines)) {
    if (count > 0) counts.push_back(fmt::format("{} {}", count, prose(verdict)));
  }
  return limited(
             "| case | old | new | time | 95% interval | verdict |\n| --- | --: | --: | --: | --: "
             "| --- |\n",
             lines) +
         (counts.empty()
              ? ""
              : fmt::format("\n{}: {}.\n", lines.empty() ? "Cases" : "Others", join(counts, ", ")));
}

std::string differences_of(const Json& json, const char* name, const std::string& heading) {
  std::vector<std::string> lines;
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : code(value); };
  for (const Json& each : list(json, name)) {
    lines.push_back(fmt::format("| {} | {} | {} |", code(text(each, "name")),
                                shown(text(each, "old")), shown(text(each, "new"))));
  }
  return limited("| " + heading + " | old | new |\n| --- | --- | --- |\n", lines, 10);
}

std::string lists_of(const Saved& saved) {
  std::vector<std::string> cells;
  std::vector<std::string> waived;
  for (const auto& [cell, comparison] : saved.comparisons()) {
    if (!cell.empty()) cells.push_back("- " + prose(cell) + " " + code(text(*comparison, "name")));
    for (const Json& each : list(*comparison, "waived")) {
      waived.push_back(fmt::format("- {} {}, until {}: {}", code(text(each, "name")),
                                   change_text(Row(each).ratio), prose(text(each, "expires")),
                                   prose(text(each, "reason"))));
    }
  }
  std::string bisects;
  for (const Json& machine : list(saved.json, "machines")) {
    const Json& changes = list(machine, "changes");
    if (bisects.empty() && !changes.empty() && !text(changes.front(), "bisect").empty()) {
      bisects = code_block(text(changes.front(), "bisect"));
    }
  }
  std::vector<std::string> remarks;
  for (const Row& row : saved.rows) {
    for (const std::string& remark : texts(*row.json, "remarks")) {
      remarks.push_back("- " + trim(code(row.name) + " " + prose(row.cell)) + ": " + prose(remark));
    }
  }
  return limited("Cells:\n", cells) + limited("**Waived**\n", waived) +
         limited("**Remarks**\n", remarks, 10) + bisects;
}

}  // namespace

std::string to_markdown(const Saved& saved) {
  const Headline& headline = saved.headline;
  std::string all = fmt::format("### Lockstep: {}\n\n**{}**\n",
                                prose(saved.verdict.empty() ? "measured" : saved.verdict),
                                trim(prose(headline.what)));
  std::vector<std::string> lines;
  lines.reserve(headline.causes.size() + headline.details.size());
  for (const std::string& cause : headline.causes)
    lines.push_back("- Likely cause: " + prose(cause));
  for (const std::string& detail : headline.details) lines.push_back("- " + prose(detail));
  all += limited("", lines, 8) + cases_table(saved) + lists_of(saved) +
         differences_of(saved.json, "differences", "what differs") +
         differences_of(saved.json, "system_changes", "since the baseline");

  lines.clear();
  for (const std::string& note : saved.notes()) lines.push_back("- " + prose(note));
  all +=
      limited("", lines, 5) + "\n<details><summary>Versions, and how to reproduce it</summary>\n";
  if (const std::string command = text(field(saved.json, "made"), "command"); !command.empty()) {
    all += code_block(command);
  }
  lines.clear();
  for (const auto& [name, value] : saved.versions())
    lines.push_back("- " + code(name) + " " + code(value));
  return all + limited("", lines, 30) + "\n</details>\n";
}

}  // namespace lockstep::publish


#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"

namespace lockstep::report {
namespace {

/// Gives it on one line, and short, but not cut within a character.
std::string shortened(const std::string& text, std::size_t longest) {
  std::string words = exportable(text);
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
    if (std::string_view("\\`*_[]<>|&~!$").contains(c)) escaped += '\\';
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

std::string code_block(const std::string& words, const std::string& language) {
  std::string fence = "```";
  while (words.contains(fence)) fence += '`';
  std::vector<std::string> lines = split(replace_all(words, "\n\n", "\n \n"), '\n');
  for (std::string& line : lines) line = line == " " ? "" : shortened(line, 4000);
  return std::format("\n{0}{2}\n{1}\n{0}\n", fence, join(lines, "\n"), language);
}

/// Writes the parts that are a summary, and of each kind of row at most 15 in the whole document,
/// or for each culprit.
class MarkdownWriter {
 public:
  std::string section(const Section& section) {
    const bool is_appendix = section.place == Section::Place::appendix;
    text_.clear();
    paragraphs_left_ = is_appendix ? 30 : 10;
    const bool has_own_rows = section.id == "culprits";
    const std::map<std::string, int> others = has_own_rows ? std::exchange(rows_, {}) : rows_;
    for (const Block& block : section.blocks)
      std::visit([&](const auto& each) { write(each); }, block);
    if (has_own_rows) {
      text_ += rest();
      rows_ = others;
    }
    if (text_.empty()) return "";
    if (paragraphs_left_ < 0) text_ += std::format("\nAnd {} more.\n", -paragraphs_left_);
    if (is_appendix)
      return "\n<details><summary>" + section.title + "</summary>\n" + text_ + "\n</details>\n";
    if (section.title.empty()) return text_;
    const char* gap = section.lead.empty() || section.lead.starts_with(',') ? "" : " ";
    return std::format("\n**{}**{}{}\n{}", trim(prose(section.title)), gap, prose(section.lead),
                       text_);
  }

  /// Gives a line on the rows that were left out.
  std::string rest() const {
    std::vector<std::string> counts;
    for (const auto& [noun, rows] : rows_) {
      if (rows > max_rows) counts.push_back(counted(rows - max_rows, "more " + noun));
    }
    return counts.empty() ? "" : "\nAnd " + join(counts, ", ") + ".\n";
  }

 private:
  static constexpr int max_rows = 15;

  void add_item(const std::string& item) {
    if (--paragraphs_left_ < 0) return;
    text_ += (in_list_ && !text_.empty() ? "- " : "\n- ") + item + "\n";
    in_list_ = true;
  }

  void write(const Paragraph& paragraph) {
    if (paragraph.detail != Detail::summary) return;
    const bool is_property = paragraph.kind == Paragraph::Kind::property;
    add_item(trim(code(paragraph.lead) +
                  (is_property ? " " + code(paragraph.text) : prose(paragraph.text))));
  }

  void write(const CodeBlock& block) {
    if (block.detail != Detail::summary) return;
    text_ += code_block(block.text, block.language);
    in_list_ = false;
  }

  static void write(const Chart& /*chart*/) {}
  static void write(const CodeColumns& /*code*/) {}

  void write(const Table& table) {
    std::string lines;
    std::vector<std::string> remarks;
    for (const TableRow& row : table.rows) {
      if (row.detail != Detail::summary || ++rows_[table.noun] > max_rows) continue;
      lines += line_of(table, [&](std::size_t i) {
        const TableCell& cell = row.cells[i];
        return table.columns[i] == '`'
                   ? code(cell.text)
                   : prose(cell.text + (cell.aside.empty() ? "" : ", " + cell.aside));
      });
      if (!row.remarks.empty())
        remarks.push_back(code(row.cells.front().text) + ": " + prose(join(row.remarks, "; ")));
    }
    if (lines.empty()) return;
    text_ +=
        "\n" + line_of(table, [&](std::size_t i) { return prose(table.headings[i]); }) +
        line_of(table, [&](std::size_t i) { return table.columns[i] == '>' ? "--:" : "---"; }) +
        lines;
    in_list_ = false;
    for (const std::string& remark : remarks) add_item(remark);
  }

  static std::string line_of(const Table& table,
                             const std::function<std::string(std::size_t)>& cell) {
    std::string line = "|";
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (table.columns[i] != '=') line += " " + cell(i) + " |";
    }
    return line + "\n";
  }

  std::string text_;
  bool in_list_ = false;
  int paragraphs_left_ = 0;
  std::map<std::string, int> rows_;
};

std::string count_of_verdicts(const Document& document) {
  std::vector<std::string> counts;
  std::set<std::string> seen;
  const auto counted_verdict = [](const Record& record) {
    return record.gates ? std::string_view(record.verdict) : "";
  };
  for (const Record& record : document.records) {
    if (!record.gates || !seen.insert(record.verdict).second) continue;
    counts.push_back(
        std::format("{} {}", std::ranges::count(document.records, record.verdict, counted_verdict),
                    record.verdict));
  }
  return counts.empty() ? "" : "\nCases: " + join(counts, ", ") + ".\n";
}

}  // namespace

std::string to_markdown(const Document& document) {
  constexpr std::size_t max_lines = 8;
  const Headline& headline = document.headline;
  std::string all = std::format("### Lockstep: {}\n\n**{}**\n", verdict_word(document),
                                trim(prose(headline.what)));
  std::vector<std::string> lines;
  lines.reserve(headline.causes.size() + headline.details.size());
  for (const std::string& cause : headline.causes)
    lines.push_back("- Likely cause: " + prose(cause));
  for (const std::string& detail : headline.details) lines.push_back("- " + prose(detail));
  lines.resize(std::min(lines.size(), max_lines));
  if (!lines.empty()) all += "\n" + join(lines, "\n") + "\n";
  all += count_of_verdicts(document);

  MarkdownWriter writer;
  for (const Section& section : document.sections) {
    if (section.place == Section::Place::appendix) all += writer.rest();
    all += writer.section(section);
  }
  return all;
}

}  // namespace lockstep::report

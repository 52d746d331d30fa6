#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"

namespace lockstep::report {
namespace {

Style style_of(Verdict verdict) {
  if (verdict <= Verdict::slower) return Style::red;
  return verdict == Verdict::faster || verdict == Verdict::same ? Style::green : Style::yellow;
}

class TerminalWriter {
 public:
  explicit TerminalWriter(const Terminal& terminal) : terminal_(terminal) {}

  void write(const Section& section) {
    const bool has_title = section.needs_title && !section.title.empty();
    const char* gap =
        !has_title || section.lead.empty() || section.lead.starts_with(',') ? "" : " ";
    heading_ = (has_title ? terminal_.paint(section.title, Style::bold) : "") + gap + section.lead;
    last_ = Last::nothing;
    for (const Block& block : section.blocks)
      std::visit([&](const auto& each) { write(each); }, block);
  }

  void write_conclusion(Verdict verdict, const std::string& sentence) {
    leave_a_line();
    text_ += terminal_.paint(std::string(to_string(verdict)), style_of(verdict)) + ": " + sentence +
             "\n";
  }

  const std::string& text() const { return text_; }

 private:
  enum class Last { nothing, paragraph, table, code };

  void leave_a_line() {
    if (!text_.empty() && !text_.ends_with("\n\n")) text_ += "\n";
  }

  /// A section's heading waits for its first block that is shown here.
  void begin(Last block, bool is_set_apart) {
    if (last_ == Last::nothing || is_set_apart) leave_a_line();
    if (last_ == Last::nothing && !heading_.empty())
      text_ += heading_ + (is_set_apart ? "\n\n" : "\n");
    last_ = block;
  }

  void write(const Paragraph& paragraph) {
    using Kind = Paragraph::Kind;
    if (paragraph.detail > Detail::normal) return;
    const bool has_lead = !paragraph.lead.empty();
    begin(Last::paragraph, paragraph.kind == Kind::note || paragraph.kind == Kind::heading ||
                               (has_lead && last_ == Last::table));
    const std::string indent =
        paragraph.kind == Kind::plain || paragraph.kind == Kind::note ? "" : "  ";
    text_ += indent;
    if (has_lead)
      text_ += paragraph.kind == Kind::property ? paragraph.lead + ": "
                                                : terminal_.paint(paragraph.lead, Style::bold);
    text_ += replace_all(paragraph.text, "\n", "\n" + indent) + "\n";
  }

  void write(const CodeBlock& code) {
    if (code.detail > Detail::normal) return;
    begin(Last::code, !code.is_indented);
    text_ += (code.is_indented ? "  " : "") + code.text + "\n";
  }

  static void write(const Chart& /*chart*/) {}
  static void write(const CodeColumns& /*code*/) {}

  void write(const Table& table) {
    const TableRow headings{{table.headings.begin(), table.headings.end()}};
    std::vector<const TableRow*> rows = {&headings};
    for (const TableRow& row : table.rows) {
      if (row.detail <= Detail::normal) rows.push_back(&row);
    }
    if (rows.size() == 1) return;
    begin(Last::table, last_ == Last::table);
    std::vector<std::size_t> widths(table.columns.size());
    for (const TableRow* row : rows) {
      for (std::size_t i = 0; i < widths.size(); ++i)
        widths[i] = std::max(widths[i], row->cells[i].text.size());
    }
    for (const TableRow* row : rows) {
      const std::string line = line_of(*row, table.columns, widths);
      text_ += (row == &headings ? terminal_.paint(line, Style::dim) : line) + "\n";
      for (const std::string& remark : split(join(row->remarks, "\n"), '\n'))
        text_ += "      " + remark + "\n";
    }
  }

  std::string line_of(const TableRow& row, const std::string& columns,
                      const std::vector<std::size_t>& widths) const {
    std::string line;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (columns[i] == '=') continue;
      const TableCell& cell = row.cells[i];
      const bool is_painted = cell.tone && !cell.heat && cell.aside.empty() && !cell.text.empty();
      const std::string text =
          is_painted ? terminal_.paint(cell.text, style_of(*cell.tone)) : cell.text;
      const std::string gap(widths[i] - cell.text.size(), ' ');
      line.append("  ").append(columns[i] == '>' ? gap + text : text + gap);
    }
    return line.erase(line.find_last_not_of(' ') + 1);
  }

  const Terminal& terminal_;
  std::string text_;
  std::string heading_;
  Last last_ = Last::nothing;
};

}  // namespace

std::string to_terminal(const Sections& sections, std::optional<Verdict> verdict,
                        const std::string& conclusion, const Terminal& terminal) {
  TerminalWriter writer(terminal);
  for (const Section& section : sections) {
    if (section.place != Section::Place::advice) writer.write(section);
  }
  if (verdict) writer.write_conclusion(*verdict, conclusion);
  for (const Section& section : sections) {
    if (section.place == Section::Place::advice) writer.write(section);
  }
  return writer.text();
}

}  // namespace lockstep::report

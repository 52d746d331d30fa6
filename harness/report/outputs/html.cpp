// This file writes the page: the verdict and its cause first, then the evidence, then how to get it
// again.

#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"
#include "report/outputs/page_style.hpp"
#include "report/outputs/svg.hpp"

namespace lockstep::report {
namespace {

constexpr const char* page_head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";

constexpr const char* hatching =
    R"svg(<svg width="0" height="0" aria-hidden="true" style="position:absolute">
<pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<rect width="8" height="8"/><path d="M1 0V8"/></pattern></svg>
)svg";

/// The page is whole without it.
constexpr const char* case_finder = R"(<script>
document.getElementById("find")?.addEventListener("input", ({target}) => {
  const wanted = target.value.toLowerCase();
  for (const row of document.querySelectorAll("#cases tbody tr"))
    row.hidden = !row.textContent.toLowerCase().includes(wanted);
  for (const fold of document.querySelectorAll("#cases details")) fold.open = wanted !== "";
});
</script>
)";

std::string tone_of(const std::optional<Verdict>& verdict) {
  return verdict && *verdict <= Verdict::same ? std::string(to_string(*verdict)) : "";
}

/// Words after their verdict's symbol, so that no colour is needed to tell it.
Markup badge(const std::string& words, const std::optional<Verdict>& verdict) {
  return styled("span", "badge " + tone_of(verdict), symbol_of(verdict) + words);
}

Markup folded(std::size_t count, const std::string& noun, const Markup& content) {
  return count == 0 ? Markup() : tag("details", tag("summary", counted(count, noun)) + content);
}

Markup track_of(const std::vector<Bar>& bars) {
  const auto percent = [](double share) { return share > 0 ? 100 * std::min(share, 1.0) : 0.0; };
  Markup all;
  for (const auto& [from, to, style] : bars) {
    all += element("i", {{"class", "bar " + style},
                         {"style", std::format("left:{:.1f}%;width:{:.1f}%", percent(from),
                                               std::max(0.0, percent(to) - percent(from)))}});
  }
  return styled("div", "track", all);
}

Markup content_of(const TableCell& cell, char column) {
  if (cell.heat) {
    return element("div",
                   {{"class", "heat " + tone_of(cell.tone)},
                    {"style", std::format("--heat:{:.2f}", *cell.heat)}},
                   cell.text);
  }
  Markup text = column == '`' ? tag("code", cell.text) : Markup(cell.text);
  if (cell.tone && !cell.text.empty()) text = badge(cell.text, cell.tone);
  if (!cell.aside.empty()) text += " " + styled("span", "faint whole", cell.aside);
  if (cell.tracks.empty()) return text;
  Markup tracks;
  for (const std::vector<Bar>& bars : cell.tracks) tracks += track_of(bars);
  return column == '=' ? tracks : styled("div", "gauge", tag("span", text) + tag("div", tracks));
}

Markup row_of(const Table& table, const TableRow& row, const char* cell_tag) {
  const std::size_t named = table.columns.find('`');
  Markup cells;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const char column = table.columns[i];
    const bool is_heading = std::string_view(cell_tag) == "th";
    Markup content = is_heading ? Markup(row.cells[i].text) : content_of(row.cells[i], column);
    if (i == named && !row.remarks.empty())
      content += styled("div", "reason", join(row.remarks, "\n"));
    const char* style = column == '>' ? "figure" : "";
    cells += styled(cell_tag, column == '=' ? "room" : style, content);
  }
  return tag("tr", cells) + "\n";
}

Markup table_of(const Table& table, const Markup& rows) {
  if (rows.empty()) return {};
  const Markup head = row_of(table, {{table.headings.begin(), table.headings.end()}}, "th");
  return styled("div", "scroll", tag("table", tag("thead", head) + tag("tbody", rows)));
}

/// Of a section with many rows, the worst stay in sight and the others are folded.
class SectionWriter {
 public:
  explicit SectionWriter(const Section& section) : section_(section) {
    for (const Block& block : section.blocks) {
      if (const auto* table = std::get_if<Table>(&block)) rows_ += table->rows.size();
    }
  }

  Markup markup() && {
    for (const Block& block : section_.blocks)
      std::visit([&](const auto& each) { write(each); }, block);
    content_ +=
        folded(folded_chart_count_, has_open_chart_ ? "more chart" : "chart", folded_charts_);
    if (content_.empty()) return {};
    Markup head = section_.title.empty() ? Markup() : tag("h2", section_.title);
    if (!section_.lead.empty())
      head += styled("p", "faint", section_.lead.substr(section_.lead.find_first_not_of(", ")));
    if (section_.id == "cases" && open_rows_ < rows_) {
      head += Markup::trusted(
          R"(<input id="find" type="search" placeholder="Find a case" aria-label="Find a case">)");
    }
    return element("section", {{"id", section_.id}}, head + content_) + "\n";
  }

 private:
  static constexpr std::size_t max_open = 30;

  void write(const Paragraph& paragraph) {
    const Markup lead = paragraph.lead.empty() ? Markup() : tag("b", paragraph.lead);
    content_ +=
        paragraph.kind == Paragraph::Kind::property
            ? styled("div", "property", tag("span", paragraph.lead) + tag("code", paragraph.text))
            : tag("p", lead + paragraph.text);
  }

  void write(const CodeBlock& code) { content_ += tag("pre", code.text); }

  void write(const CodeColumns& code) {
    Markup cells = styled("span", "faint", "old") + styled("span", "faint", "new");
    for (const auto& [before, after] : code.lines) {
      cells += styled("code", after.empty() ? "faster" : "", before) +
               styled("code", before.empty() ? "slower" : "", after);
    }
    content_ += styled("div", "columns", cells);
  }

  void write(const Chart& chart) {
    Markup caption = tag("code", chart.title);
    for (const Chart::Series& series : chart.series) {
      if (!series.key.empty()) caption += styled("span", "key " + series.style, series.key);
    }
    const bool is_folded = chart.detail == Detail::folded;
    (is_folded ? folded_charts_ : content_) +=
        tag("figure", tag("figcaption", caption) + to_svg(chart));
    folded_chart_count_ += is_folded ? 1 : 0;
    has_open_chart_ = has_open_chart_ || !is_folded;
  }

  void write(const Table& table) {
    Markup open;
    Markup rest;
    std::size_t others = 0;
    for (const TableRow& row : table.rows) {
      const std::size_t room =
          row.detail == Detail::normal && rows_ > max_open ? max_open / 3 : max_open;
      // What decides is never folded away for the sake of rows that do not.
      const bool is_open = row.detail == Detail::summary
                               ? ++deciding_rows_ <= max_open
                               : row.detail != Detail::folded && open_rows_ < room;
      (is_open ? open : rest) += row_of(table, row, "td");
      ++(is_open ? open_rows_ : others);
    }
    content_ += table_of(table, open) +
                folded(others, (open.empty() ? "" : "more ") + table.noun, table_of(table, rest));
  }

  const Section& section_;
  Markup content_;
  Markup folded_charts_;
  std::size_t folded_chart_count_ = 0;
  bool has_open_chart_ = false;
  std::size_t rows_ = 0;
  std::size_t open_rows_ = 0;
  std::size_t deciding_rows_ = 0;
};

Markup header_of(const Document& document) {
  const Headline& headline = document.headline;
  Markup content = badge(verdict_word(document), document.verdict) + tag("h1", headline.what);
  for (const std::string& cause : headline.causes) {
    const bool is_first = &cause == &headline.causes.front();
    content += styled("p", "cause", tag("b", is_first ? "Likely cause: " : "And: ") + cause);
  }
  for (const std::string& detail : headline.details) content += tag("p", detail);
  return styled("header", tone_of(document.verdict), content) + "\n";
}

}  // namespace

std::string to_html(const Document& document) {
  Markup body = header_of(document);
  for (const Section& section : document.sections) body += SectionWriter(section).markup();
  return page_head +
         tag("title", "Lockstep: " + (document.verdict ? verdict_word(document) : document.kind))
             .source() +
         "\n<style>\n" + page_style + "</style>\n<body>\n" + hatching + body.source() + case_finder;
}

}  // namespace lockstep::report

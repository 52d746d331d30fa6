#include "report/outputs/html_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace lockstep::publish {
namespace {

const std::map<std::string, const char*> symbols = {
    {"failed", "✕"}, {"slower", "▲"}, {"undecided", "?"}, {"faster", "▼"}, {"same", "="}};

}  // namespace

Markup section(const char* id, const std::string& title, const Markup& content) {
  if (content.empty()) return {};
  return element("section", {{"id", id}}, tag("h2", title) + content) + "\n";
}

Markup folded(const std::string& summary, const Markup& content) {
  return content.empty() ? Markup() : tag("details", tag("summary", summary) + content);
}

HtmlTable::HtmlTable(std::string alignment, const std::vector<std::string>& headings)
    : alignment_(std::move(alignment)), head_(row_of("th", {headings.begin(), headings.end()})) {}

void HtmlTable::add(const std::vector<Markup>& cells) {
  body_ += row_of("td", cells);
  ++size_;
}

Markup HtmlTable::markup() const {
  if (size_ == 0) return {};
  return styled("div", "scroll", tag("table", tag("thead", head_) + tag("tbody", body_)));
}

Markup HtmlTable::row_of(const char* cell_tag, const std::vector<Markup>& cells) const {
  Markup row;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const char kind = alignment_.at(i);
    row += kind == '<' ? tag(cell_tag, cells[i])
                       : styled(cell_tag, kind == '>' ? "figure" : "room", cells[i]);
  }
  return tag("tr", row) + "\n";
}

Markup badge(const std::string& verdict) {
  const std::string symbol =
      symbols.contains(verdict) ? symbols.at(verdict) + std::string(" ") : "";
  return styled("span", "badge " + style_for(verdict), symbol + verdict);
}

std::string style_for(const std::string& verdict) {
  return symbols.contains(verdict) ? verdict : "";
}

Markup bar(double from, double to, const std::string& style) {
  const auto percent = [](double share) { return share > 0 ? 100 * std::min(share, 1.0) : 0.0; };
  return element("i", {{"class", "bar " + style},
                       {"style", fmt::format("left:{:.1f}%;width:{:.1f}%", percent(from),
                                             std::max(0.0, percent(to) - percent(from)))}});
}

Markup labelled_bar(double share, const std::string& style, const std::string& figure) {
  return styled("div", "gauge", tag("span", figure) + styled("div", "track", bar(0, share, style)));
}

Markup differences_table(const Json& differences) {
  HtmlTable table("<<<", {"", "old", "new"});
  const auto shown = [](const std::string& value) {
    return value.empty() ? styled("span", "faint", "none") : tag("code", value);
  };
  for (const Json& each : differences) {
    table.add({text(each, "name"), shown(text(each, "old")), shown(text(each, "new"))});
  }
  return table.markup();
}

}  // namespace lockstep::publish

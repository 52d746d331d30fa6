// The page: the verdict and its cause first, then the evidence, then how to get it again.

#include <algorithm>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"
#include "report/outputs/html_parts.hpp"
#include "report/outputs/page_style.hpp"

namespace lockstep::publish {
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
  document.querySelector("#cases details").open = wanted !== "";
});
</script>
)";

Markup header_of(const Saved& saved) {
  const Headline& headline = saved.headline;
  Markup content =
      badge(saved.verdict.empty() ? "measured" : saved.verdict) + tag("h1", headline.what);
  for (const std::string& cause : headline.causes) {
    const bool is_first = &cause == &headline.causes.front();
    content += styled("p", "cause", tag("b", is_first ? "Likely cause: " : "And: ") + cause);
  }
  for (const std::string& detail : headline.details) content += tag("p", detail);
  Markup sides;
  for (const char* side : {"old", "new"}) {
    const std::string name = text(field(field(saved.json, "sides"), side), "name");
    if (!name.empty())
      sides += styled("span", "count", side + std::string(": ") + tag("code", name));
  }
  return styled("header", style_for(saved.verdict), content) + "\n" +
         (sides.empty() ? sides : styled("p", "faint", sides));
}

Markup waivers_section(const Saved& saved) {
  HtmlTable table("<><<", {"case", "time", "until", "because"});
  for (const auto& [cell, comparison] : saved.comparisons()) {
    for (const Json& each : list(*comparison, "waived")) {
      table.add({tag("code", text(each, "name")) + " " + cell, change_text(Row(each).ratio),
                 styled("span", "whole", text(each, "expires")), text(each, "reason")});
    }
  }
  return section("waived", "Waived", table.markup());
}

Markup notes_section(const Saved& saved) {
  Markup items;
  for (const std::string& note : saved.notes()) items += tag("li", note);
  return section("notes", "Notes", items.empty() ? items : tag("ul", items));
}

Markup reproduction_section(const Saved& saved) {
  const std::string command = text(field(saved.json, "made"), "command");
  HtmlTable table("<<", {"", ""});
  for (const auto& [name, value] : saved.versions()) table.add({name, tag("code", value)});
  return section("reproduce", "To reproduce it",
                 (command.empty() ? Markup() : tag("pre", command)) + table.markup());
}

}  // namespace

std::string to_html(const Saved& saved) {
  // Whichever picture shows the finding comes first.
  const Markup pictures = matrix_section(saved) + bisect_section(saved) + history_section(saved) +
                          curves_section(saved) + rankings_section(saved);
  const Markup causes = kernels_section(saved) + adapters_section(saved);
  const bool has_cause = std::ranges::any_of(saved.rows, [](const Row& row) {
    return row.fails() && (row.basis == "static" || text(*row.json, "metric") == "share_of_bytes");
  });
  const Markup cases = cases_section(saved) + waivers_section(saved);
  const Markup body = header_of(saved) +
                      (has_cause ? causes + pictures + cases : pictures + cases + causes) +
                      section("differences", "What differs between old and new",
                              differences_table(list(saved.json, "differences"))) +
                      section("system", "What has changed in the system since the baseline",
                              differences_table(list(saved.json, "system_changes"))) +
                      notes_section(saved) + reproduction_section(saved);
  return page_head +
         tag("title", "Lockstep: " + (saved.verdict.empty() ? saved.kind : saved.verdict))
             .source() +
         "\n<style>\n" + page_style + "</style>\n<body>\n" + hatching + body.source() + case_finder;
}

}  // namespace lockstep::publish

// What a bisect found, and its way there.

#include <algorithm>

#include "report/outputs/html_parts.hpp"
#include "results/bisection.hpp"

namespace lockstep::publish {
namespace {

Markup stretch_of(const Json& each) {
  return styled("code", "whole",
                short_name(text(each, "from")) + " → " + short_name(text(each, "to")));
}

Markup findings_table(const Json& json) {
  constexpr std::size_t most_suspects = 10;
  HtmlTable table("<<<>>", {"", "", "case", "time", "95% interval"});
  for (const auto& [kind, word] :
       {std::pair("culprits", "culprit"), {"creeps", "slow creep"}, {"unsettled", "not settled"}}) {
    for (const Json& finding : list(json, kind)) {
      const Json& suspects = list(finding, "details");
      Markup who = suspects.size() == 1 ? Markup() : stretch_of(finding);
      for (const Json& suspect : suspects) {
        if (suspects.size() > most_suspects) break;
        const std::string trouble = text(suspect, "trouble");
        who += tag("div", tag("code", short_name(text(suspect, "commit"))) + " " +
                              text(suspect, "subject") + " " +
                              styled("span", "faint",
                                     text(suspect, "author") + " " +
                                         trouble.substr(0, trouble.find('\n'))));
      }
      const Json& cases = list(finding, "cases");
      const Row first(cases.empty() ? finding : cases.front());
      table.add({tag("b", word), who, tag("code", first.name), tag("b", change_text(first.ratio)),
                 interval_text(first)});
    }
  }
  return table.markup();
}

Markup path_table(const Json& path) {
  HtmlTable table("><<=>><", {"", "to learn", "compared", "from the good end to the bad", "time",
                              "95% interval", ""});
  double last = 1;
  for (const Json& stride : path) last = std::max(last, number(stride, "to_place").value_or(0));
  for (const Json& stride : path) {
    const Row row(stride);
    const auto from = number(stride, "from_place");
    const auto to = number(stride, "to_place");
    // Halving stops as soon as it knows the side, so its verdict is not one to show.
    const bool steers = text(stride, "purpose") == "half";
    table.add({std::to_string(table.size() + 1), steers ? "which half" : text(stride, "purpose"),
               stretch_of(stride),
               from && to
                   ? styled("div", "track ground",
                            bar(*from / last, *to / last, steers ? "old" : style_for(row.verdict)))
                   : styled("span", "faint", "on a branch"),
               change_text(row.ratio), interval_text(row), steers ? Markup() : badge(row.verdict)});
  }
  return table.markup();
}

}  // namespace

Markup bisect_section(const Saved& saved) {
  return section("culprits", "What was found", findings_table(saved.json)) +
         section("path", "The search", path_table(list(saved.json, "path")));
}

}  // namespace lockstep::publish

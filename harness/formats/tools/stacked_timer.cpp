// This file reads the report of Trilinos's Teuchos::StackedTimer.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/profile.hpp"

namespace lockstep::readers {
namespace {

struct StackedRow {
  std::size_t depth;
  std::string name;
  Printed seconds;
};

/// Reads "|   Solve: 0.5 - 85% [3] {min=...}", or the same with the name last.
std::optional<StackedRow> stacked_row_in(std::string_view text) {
  static const std::string figures =
      R"(([\d.e+-]+)\s+(?:- \S+%\s+)?\[\d+\](?:\s+\(\d+\))?(?:\s+\{[^}]*\})?(?:\s*<[\d, ]*>)?)";
  // A first name such as "Level1:" looks like a launcher's label, and so is gone.
  static const RE2 name_first(R"(((?:\|\s+)*)(?:(.*):\s+)?)" + figures);
  static const RE2 name_last(figures + R"(\s+((?:\|\s+)*)(.*):)");
  std::string bars;
  std::string name;
  std::string seconds;
  if (!contains(text, "]") || !(matches(text, name_first, &bars, &name, &seconds) ||
                                matches(text, name_last, &seconds, &bars, &name)))
    return std::nullopt;
  const std::optional<Printed> figure = to_number(seconds);
  if (!figure) return std::nullopt;
  // It prints six digits, and leaves out the zeros at their end.
  return StackedRow{static_cast<std::size_t>(std::ranges::count(bars, '|')),
                    name.empty() ? "total" : name,
                    {figure->value}};
}

}  // namespace

void read_stacked_timer(std::string_view log, RunBuilder& builder) {
  const bool is_announced = contains(log, "Teuchos::StackedTimer");
  if (!is_announced && !contains(log, "Remainder:")) return;
  ProfileTable profile;
  std::vector<std::string> path;
  bool has_children = false;
  const auto close = [&] {
    // Alone, a first row could be any program's.
    if (!path.empty() && (has_children || is_announced)) {
      builder.saw_format("StackedTimer");
      profile.close(builder);
    }
    profile = {};
    path.clear();
    has_children = false;
  };
  for (Lines line(log); line.next();) {
    const std::optional<StackedRow> row = stacked_row_in(line.text());
    if (row && row->depth == 0) {
      close();
      path = {row->name};
      profile.add_total(line.number(), "timer/" + row->name, row->seconds);
    } else if (row && row->depth <= path.size()) {
      path.resize(row->depth);
      path.push_back(row->name);
      profile.add(line.number(), "timer", join(path, "/"), row->seconds);
      has_children = true;
    } else if (row ||
               (!path.empty() && line.words()[0] == "|" && !contains(line.text(), "Remainder:") &&
                !contains(line.text(), "|->") && !line.text().ends_with('|'))) {
      builder.refuse(line.number(),
                     "the timer " + excerpt(line.text()) + " is cut off, or its parent is lost");
    }
  }
  close();
}

}  // namespace lockstep::readers

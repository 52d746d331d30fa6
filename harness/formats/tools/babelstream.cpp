// This file reads BabelStream's table and CSV. The figure is its bandwidth, which is of the fastest
// launch.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

std::optional<Unit> stream_unit(const std::string& name) {
  std::optional<Unit> unit = unit_for(name);
  if (!unit || !unit->more_is_better) return std::nullopt;
  unit->metric = "bandwidth";
  return unit;
}

void read_babelstream_csv(CsvTable& table, RunBuilder& builder) {
  const auto heading = std::ranges::find_if(table.headings(), [](const std::string& each) {
    return each.starts_with("max_") && each.ends_with("_per_sec");
  });
  const auto unit = heading == table.headings().end()
                        ? std::nullopt
                        : stream_unit(replace_all(heading->substr(4), "_per_sec", "/s"));
  if (!unit) return;
  builder.saw_format("BabelStream");
  builder.begin_run();
  const auto column = static_cast<std::size_t>(heading - table.headings().begin());
  for (table.expect_numbers_in({column, table.find("min-runtime").value_or(column)});
       table.next();) {
    table.add({table.line(), "babelstream/" + table.under("function"), "",
               "elements:" + table.under("n-elements") + "\nsizeof:" + table.under("sizeof")},
              column, *unit);
  }
}

Printed bandwidth_in(const Lines& row, const RunBuilder& builder) {
  const auto figure = row.words().size() == 5 ? to_number(row.words()[1]) : std::nullopt;
  if (!figure)
    builder.refuse(row.number(), "the row " + excerpt(row.text()) + " is cut off, or damaged");
  return *figure;
}

void read_babelstream_text(std::string_view log, RunBuilder& builder) {
  std::string options;
  std::optional<Unit> unit;
  std::size_t title_line = 0;
  for (Lines line(log); line.next();) {
    const Words& words = line.words();
    const std::string_view text = line.text();
    const std::size_t colon = text.find(": ");
    const std::string key = colon < text.size() ? to_slug(text.substr(0, colon)) : "";
    if (text == "BabelStream") {
      if (title_line > 0) builder.add_table({title_line, "babelstream", "", options}, false);
      builder.saw_format("BabelStream");
      options.clear();
      unit.reset();
      title_line = line.number();
    } else if (is_among(key, " implementation precision number-of-elements array-size ")) {
      options += key + ":" + to_slug(text.substr(colon, text.find('(') - colon)) + "\n";
      builder.add_fact("babelstream." + key, trimmed(text.substr(colon + 1)));
    } else if (words[0] == "Function" && word_after(words, "Min") == "(sec)") {
      unit = stream_unit(std::string(words[1]));
      if (unit) builder.saw_format("BabelStream");
      builder.begin_run();
    } else if ((text.starts_with("Validation failed") || text.starts_with("FAILED validation")) &&
               (unit || title_line > 0)) {
      builder.add_missing({line.number(), "babelstream/validation"}, Status::failed,
                          "its answer is wrong");
    } else if (unit && is_among(words[0], " Copy Mul Add Triad Dot Nstream ")) {
      builder.add({line.number(), "babelstream/" + std::string(words[0]), "", options}, *unit,
                  bandwidth_in(line, builder));
      builder.add_table({std::exchange(title_line, 0), "babelstream", "", options}, true);
    }
  }
  if (title_line > 0) builder.add_table({title_line, "babelstream", "", options}, false);
}

}  // namespace

void read_babelstream(std::string_view log, RunBuilder& builder) {
  if (contains(log, "BabelStream") || contains(log, "Min (sec)"))
    read_babelstream_text(log, builder);
  for (CsvTable& table :
       CsvTable::all_in(log, "n_elements", {"function", "n-elements", "sizeof"}, builder))
    read_babelstream_csv(table, builder);
}

}  // namespace lockstep::readers

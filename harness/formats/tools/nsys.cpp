// This file reads the summary of CUDA kernels from Nsight Systems' `nsys stats`, as text or as CSV.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/profile.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

/// Reads the scale from "Total Time (ns)".
double nsys_scale(const std::string& unit_name, std::size_t line, const RunBuilder& builder) {
  const std::optional<Unit> unit = unit_for(unit_name.empty() ? "ns" : unit_name);
  if (!unit || unit->more_is_better)
    builder.refuse(line, excerpt(unit_name) + " is no unit of time");
  return unit->scale;
}

void read_nsys_csv(CsvTable& table, RunBuilder& builder) {
  const auto total = std::ranges::find_if(
      table.slugs(), [](const std::string& slug) { return slug.starts_with("total-time"); });
  if (total == table.slugs().end()) return;
  builder.saw_format("nsys");
  const double scale =
      nsys_scale(total->substr(std::min<std::size_t>(11, total->size())), table.line(), builder);
  const std::size_t column = table.find(*total).value();
  const std::size_t share = table.find("time").value();
  ProfileTable profile;
  for (table.expect_numbers_in({column, share}); table.next();) {
    profile.add_kernel(table.line(), table.under("name"), {table.required_number(column) * scale},
                       table.number(share).value_or(0));
  }
  profile.close(builder);
}

void read_nsys_text(std::string_view log, RunBuilder& builder) {
  static const RE2 header(R"(Time ?\(%\)\s+Total Time(?: \((\S+)\))?\s+Instances\s.*\sName)");
  static const RE2 row(R"((\d+\.\d)\s+([\d,.]+)(?:\s+[\d,.]+){3,}\s+([^\d\s].*))");
  static const RE2 begun(R"(\d+\.\d\s+[\d,.]+(?:\s.*)?)");
  ProfileTable profile;
  double scale = 0;  // The line is outside such a table.
  for (Lines line(log); line.next();) {
    const std::string_view text = line.text();
    std::string word;
    std::string total;
    std::string name;
    if (text.starts_with("Time") || text.starts_with("Total") || text.starts_with("**") ||
        text.starts_with("Executing") || text.starts_with("Processing")) {
      profile.close(builder);
      scale = matches(text, header, &word) ? nsys_scale(word, line.number(), builder) : 0;
      if (scale > 0) builder.saw_format("nsys");
    } else if (scale > 0 && matches(text, row, &word, &total, &name) && to_decimal(total, '.')) {
      profile.add_kernel(line.number(), name, {to_decimal(total, '.').value() * scale},
                         to_decimal(word, '.').value_or(0));
    } else if (scale > 0 && matches(text, begun)) {
      builder.refuse(line.number(), "the row " + excerpt(text) + " is cut off, or damaged");
    }
  }
  profile.close(builder);
}

}  // namespace

void read_nsys(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "Instances")) return;
  // Its other reports have "Num Calls", or a "Range" or an "Operation" in place of the name.
  for (CsvTable& table : CsvTable::all_in(log, "Total", {"time", "instances", "name"}, builder))
    read_nsys_csv(table, builder);
  read_nsys_text(log, builder);
}

}  // namespace lockstep::readers

// This file reads the kernels' statistics from AMD's rocprof: the CSV of `--stats`, and rocprofv3's
// `--summary`.

#include <optional>
#include <string_view>

#include "base/text.hpp"
#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/profile.hpp"

namespace lockstep::readers {
namespace {

/// Only the first rocprof adds these.
std::string_view without_descriptor(std::string_view name) {
  for (const std::string_view end : {" [clone .kd]", ".kd"}) {
    if (name.ends_with(end)) name.remove_suffix(end.size());
  }
  return name;
}

void read_rocprof_summary(std::string_view log, RunBuilder& builder) {
  ProfileTable profile;
  std::size_t columns = 0;
  for (Lines line(log); line.next();) {
    const Words cells = cells_between_bars(line.text());
    if (cells.size() > 3 && cells[0] == "NAME" && cells[1] == "DOMAIN" &&
        cells[3] == "DURATION (nsec)") {
      builder.saw_format("rocprof");
      profile.close(builder);
      columns = cells.size();
    } else if (columns > 0 && line.text().starts_with('|') &&
               contains(line.text(), "KERNEL_DISPATCH")) {
      const std::optional<double> nanoseconds =
          cells.size() == columns ? to_decimal(cells[3], '.') : std::nullopt;
      if (!nanoseconds)
        builder.refuse(line.number(),
                       "the row " + excerpt(line.text()) + " is cut off, or damaged");
      // Its share may be of calls on the host too, so it does not show whether all kernels are
      // there.
      profile.add_kernel(line.number(), without_descriptor(cells[0]), {*nanoseconds * 1e-9}, 0);
    }
  }
  profile.close(builder);
}

}  // namespace

void read_rocprof(std::string_view log, RunBuilder& builder) {
  if (contains(log, "DURATION (nsec)")) read_rocprof_summary(log, builder);
  for (CsvTable& table :
       CsvTable::all_in(log, "TotalDurationNs", {"name", "calls", "totaldurationns"}, builder)) {
    builder.saw_format("rocprof");
    const std::size_t column = table.find("totaldurationns").value();
    ProfileTable profile;
    for (table.expect_numbers_in({column, table.find("percentage").value_or(column)});
         table.next();) {
      profile.add_kernel(table.line(), without_descriptor(table.under("name")),
                         {table.required_number(column) * 1e-9},
                         table.number(table.find("percentage")).value_or(0));
    }
    profile.close(builder);
  }
}

}  // namespace lockstep::readers

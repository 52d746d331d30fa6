// This file reads Google Benchmark's JSON, CSV and console table.

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/json_outline.hpp"
#include "formats/lines.hpp"
#include "model/dates.hpp"

namespace lockstep::readers {
namespace {

/// Kokkos adds its commit and its GPU to the context, and others use like names.
RunMetadata take_occasion(Properties& context, bool takes_commit) {
  const auto take = [&](const std::string& name) {
    auto fact = context.extract(name);
    return fact ? fact.mapped() : "";
  };
  RunMetadata metadata{find_time(take("date")), "", "", take("host_name")};
  take("executable");
  const std::string caches = take("caches");
  if (!takes_commit) return metadata;
  for (const auto& [name, value] : Properties(context)) {
    const std::string slug = to_slug(name);
    if (is_among(slug,
                 " git-commit-hash git-commit git-hash git-sha git-revision commit commit-hash "
                 "commit-sha "))
      metadata.commit = take(name);
    if (slug == "git-commit-description") metadata.subject = take(name);
    if (slug == "git-commit-date") take(name);
    if (slug == "gpu-architecture" && value != "none") metadata.hardware["gpu"] = value;
  }
  if (context.contains("num_cpus")) metadata.hardware["cpus"] = take("num_cpus");
  if (!caches.empty()) metadata.hardware["caches"] = caches + " KiB of cache";
  return metadata;
}

void read_benchmark_csv(CsvTable& table, RunBuilder& builder) {
  BenchmarkRows rows(builder);
  const std::size_t time = table.find("real-time").value();
  for (table.expect_numbers_in({time}); table.next();) {
    BenchmarkRow row;
    row.line = table.line();
    row.name = table.under("name");
    row.time_unit = table.under("time-unit");
    if (const auto figure = table.number(time)) row.real_time = Printed{*figure};
    row.iterations = to_decimal(table.under("iterations"), table.decimal_mark()).value_or(0);
    row.error = lower_case(table.under("error-occurred")) == "true";
    row.message = table.under("error-message");
    row.skipped = !row.error && !row.message.empty();
    rows.add(row);
  }
  rows.finish();
}

/// It gives nothing for other output, and for fits and percentages.
std::optional<BenchmarkRow> console_row_in(const Lines& line, const RunBuilder& builder) {
  static const RE2 timed(R"((.+?)\s+(\S+) (ns|us|ms|s)\s+\S+ (?:ns|us|ms|s)\s+(\d+)(?:\s.*)?)");
  static const RE2 untimed(R"((.+?)\s+(ERROR OCCURRED|SKIPPED): '(.*?)'?)");
  static const RE2 begun(R"(\S.*\s[\d.,]+ (?:ns|us|ms|s)\s+[\d.,]+(?: .*)?)");
  static const RE2 barely_begun(R"(\S+(?:\s\s+[\d.]+(?: [num]?s?)?)|\S+/\S*)");
  BenchmarkRow row;
  row.line = line.number();
  std::string time;
  std::string word;
  if (matches(line.text(), timed, &row.name, &time, &row.time_unit, &word)) {
    row.real_time = to_number(time);
    if (!row.real_time) builder.refuse(row.line, excerpt(time) + " is not a number");
    row.iterations = to_number(word).value_or(Printed()).value;
    return row;
  }
  if (matches(line.text(), untimed, &row.name, &word, &row.message)) {
    (word == "SKIPPED" ? row.skipped : row.error) = true;
    row.iterations = 0;
    return row;
  }
  if (matches(line.text(), begun) || (line.is_unended() && matches(line.text(), barely_begun))) {
    builder.refuse(row.line, "the row " + excerpt(line.text()) + " is cut off, or damaged");
  }
  return std::nullopt;
}

}  // namespace

bool sums_threads(const Properties& context) {
  static const RE2 from_1_9(R"(v?(?:1\.(?:9|\d\d)|[2-9])\b.*)");
  const auto version = context.find("library_version");
  return version != context.end() && matches(version->second, from_1_9);
}

void read_benchmark_json(JsonOutline outline, RunBuilder& builder) {
  builder.begin_occasion(take_occasion(outline.context, builder.keeps_occasions_apart()));
  const bool has_sums = sums_threads(outline.context);
  BenchmarkRows rows(builder);
  for (BenchmarkRow& row : outline.rows) {
    if (!has_sums) row.summed_threads = 1;
    rows.add(row);
  }
  rows.finish();
  for (const auto& [name, value] : outline.context) builder.add_fact(name, value);
}

void read_benchmark_table(std::string_view log, RunBuilder& builder) {
  for (CsvTable& table :
       CsvTable::all_in(log, "time_unit", {"name", "real-time", "time-unit"}, builder))
    read_benchmark_csv(table, builder);
  if (!contains(log, "Iterations") || !contains(log, "Benchmark")) return;
  static const RE2 header(R"(Benchmark\s+Time\s+CPU\s+Iterations\b.*)");
  std::optional<BenchmarkRows> rows;
  for (Lines line(log); line.next();) {
    // The header also comes again within a launch, when the counters change.
    if (line.text().starts_with("Run on (") && rows) {
      rows->finish();
      rows.reset();
    } else if (line.words()[0] == "Benchmark" && matches(line.text(), header)) {
      if (!rows) rows.emplace(builder);
    } else if (const auto row = rows ? console_row_in(line, builder) : std::nullopt) {
      rows->add(*row);
    }
  }
  if (rows) rows->finish();
}

}  // namespace lockstep::readers

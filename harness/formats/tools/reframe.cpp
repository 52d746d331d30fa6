// This file reads ReFrame's performance logs, with a header as from version 4, or without as
// before.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"
#include "model/dates.hpp"

namespace lockstep::readers {
namespace {

struct PerfRecord {
  std::size_t line;
  std::string time;
  std::string test;
  std::string system;  ///< It is "system:partition+environment".
  std::string variable;
  std::optional<double> value;
  std::string unit;
  std::string lower_threshold;
  std::string upper_threshold;
};

void collect_records(CsvTable& table, std::vector<PerfRecord>& records) {
  std::vector<std::size_t> values;
  for (std::size_t i = 0; i < table.slugs().size(); ++i) {
    if (table.headings()[i].ends_with("_value")) values.push_back(i);
  }
  static const RE2 info(R"((.*?)(?: /[0-9a-f]{8})? @(\S+))");
  for (table.expect_numbers_in(values); table.next();) {
    std::string test = table.under(table.find("name") ? "name" : "display-name");
    std::string system =
        table.under("system") + ":" + table.under("partition") + "+" + table.under("environ");
    if (test.empty()) matches(table.under("info"), info, &test, &system);
    for (const std::size_t column : values) {
      const std::string own =
          table.headings()[column].substr(0, table.headings()[column].rfind('_'));
      const auto field = [&](const char* suffix) { return table.under(to_slug(own + suffix)); };
      records.push_back({table.line(), table.time(table.find("job-completion-time")), test, system,
                         table.find("perf-var") ? table.under("perf-var") : own,
                         table.number(column), field("_unit"), field("_lower_thres"),
                         field("_upper_thres")});
    }
  }
}

void collect_old_records(std::string_view log, std::vector<PerfRecord>& records,
                         const RunBuilder& builder) {
  static const RE2 old(
      R"(.*?(\S+)\|reframe [^|]*\|(.*?) (?:on|@) ?(\S+?)(?: using (\S+))?\|jobid=[^|]*\|(?:num_tasks=[^|]*\|)?([^|=]+)=([^|]*)\|ref=\S+ \(l=(\S+), u=(\S+)\)\|(.*))");
  for (std::size_t line = 1; !log.empty(); ++line) {
    // It does not use Lines, which would take the date for a CI's time stamp.
    const std::string_view text = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(text.size() + 1, log.size()));
    if (!contains(text, "|reframe ") || !contains(text, "|jobid=")) continue;
    PerfRecord& record = records.emplace_back();
    std::string environment;
    std::string value;
    if (!matches(trimmed(text), old, &record.time, &record.test, &record.system, &environment,
                 &record.variable, &value, &record.lower_threshold, &record.upper_threshold,
                 &record.unit)) {
      builder.refuse(line, "the record " + excerpt(text) + " is cut off, or damaged");
    }
    record.line = line;
    record.time = find_time(record.time);
    if (!environment.empty()) record.system += "+" + environment;
    record.value = to_decimal(value, '.');
  }
}

/// Where the unit does not tell which way is better, a threshold on one side only does.
std::optional<Unit> unit_of(const PerfRecord& record) {
  if (auto unit = unit_for(record.unit)) return unit;
  const bool has_lower = !is_missing(record.lower_threshold);
  if (has_lower == !is_missing(record.upper_threshold)) return std::nullopt;
  return plain_unit(record.unit, has_lower);
}

void add_record(const PerfRecord& record, RunBuilder& builder) {
  const std::string name = "reframe/" + record.test + "/" + record.variable;
  const Entry entry{record.line, name, record.system};
  builder.begin_occasion({record.time, "", "", "", {{"system", record.system}}, record.test});
  builder.begin_run(true);
  const std::optional<Unit> unit = unit_of(record);
  if (!record.value) {
    builder.add_missing(entry, Status::failed, "the test gave no value");
  } else if (unit) {
    builder.add(entry, *unit, {*record.value});
  } else {
    builder.add_missing(entry, Status::failed,
                        "it is not plain whether more or less " + excerpt(record.unit) +
                            " is better; leave it out with --filter");
  }
}

}  // namespace

void read_reframe(std::string_view log, RunBuilder& builder) {
  std::vector<PerfRecord> records;
  for (CsvTable& table :
       CsvTable::all_in(log, "job_completion_time", {"job-completion-time"}, builder)) {
    if (std::ranges::none_of(table.slugs(),
                             [](const std::string& slug) { return slug.ends_with("-value"); }))
      continue;
    builder.saw_format("ReFrame");
    collect_records(table, records);
  }
  if (contains(log, "|reframe ")) collect_old_records(log, records, builder);
  if (records.empty()) return;
  builder.saw_format("ReFrame");

  // A log grows with each run, and the past would outvote its last day.
  std::map<std::string, std::string> last_days;
  const auto last_day = [&](const PerfRecord& each) -> std::string& {
    return last_days[each.test + each.system + each.variable];
  };
  for (const PerfRecord& each : records)
    last_day(each) = std::max(last_day(each), each.time.substr(0, 10));
  for (const PerfRecord& each : records) {
    if (builder.keeps_occasions_apart() || each.time.starts_with(last_day(each)))
      add_record(each, builder);
  }
}

}  // namespace lockstep::readers

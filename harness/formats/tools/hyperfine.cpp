// This file reads hyperfine's JSON, CSV and console output. Its launches come back to back, so they
// count as one run.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

void read_hyperfine_console(std::string_view log, RunBuilder& builder) {
  static const RE2 title(R"(Benchmark #?\d+: (.*))");
  static const RE2 time(
      R"(Time \((?:mean|abs)[^)]*\):\s+(\S+) (\S+)(?:\s+\S+\s+([\d.]+) \S+)?\s+\[User.*)");
  std::string command;
  for (Lines line(log); line.next();) {
    std::string mean;
    std::string unit_name;
    std::string deviation;
    if (matches(line.text(), title, &command) || command.empty()) continue;
    if (contains(line.text(), "Ignoring non-zero exit code"))
      builder.add_missing({line.number(), command}, Status::failed, "it exited with an error");
    if (!line.text().starts_with("Time (")) continue;
    builder.saw_format("hyperfine");
    std::optional<Printed> figure =
        matches(line.text(), time, &mean, &unit_name, &deviation) ? to_number(mean) : std::nullopt;
    const std::optional<Unit> unit = unit_for(unit_name);
    if (!figure || !unit)
      builder.refuse(line.number(), "the line " + excerpt(line.text()) + " is cut off, or damaged");
    figure->spread = to_number(deviation).value_or(Printed()).value / figure->value;
    builder.begin_run();
    builder.add({line.number(), command}, *unit, *figure);
  }
}

}  // namespace

void read_hyperfine(std::string_view log, RunBuilder& builder) {
  if (contains(log, "Time (mean") || contains(log, "Time (abs"))
    read_hyperfine_console(log, builder);
  for (CsvTable& table : CsvTable::all_in(
           log, "stddev", {"command", "mean", "stddev", "median", "user", "system"}, builder)) {
    builder.saw_format("hyperfine");
    const std::size_t mean = table.find("mean").value();
    for (table.expect_numbers_in({mean}); table.next();) {
      builder.begin_run();
      const double spread =
          table.number(table.find("stddev")).value_or(0) / table.number(mean).value_or(1);
      table.add({table.line(), table.under("command")}, mean, {"time", "s"}, spread);
    }
  }
}

void read_hyperfine_json(const nlohmann::json& document, std::size_t line, RunBuilder& builder) {
  builder.saw_format("hyperfine");
  for (const nlohmann::json& result : document.at("results")) {
    const std::string command = result.at("command");
    // --setup may use a parameter that the command does not.
    std::string options;
    const nlohmann::json parameters = result.value("parameters", nlohmann::json::object());
    for (const auto& each : parameters.items())
      options += each.key() + ":" + each.value().get<std::string>() + "\n";
    const Entry entry{line, command, "", options};
    builder.begin_run();
    if (!std::ranges::all_of(result.value("exit_codes", nlohmann::json::array()),
                             [](const nlohmann::json& code) { return code == 0; })) {
      builder.add_missing(entry, Status::failed, "it exited with an error");
      continue;
    }
    const double mean = result.at("mean");
    const nlohmann::json deviation = result.value("stddev", nlohmann::json());
    builder.add(entry, {"time", "s"},
                {mean, 0, deviation.is_number() ? deviation.get<double>() / mean : 0});
  }
}

}  // namespace lockstep::readers

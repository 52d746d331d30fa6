// This file reads NVIDIA's nvbench: its JSON, CSV and Markdown. The figure is the GPU's mean time
// with a cold cache, or else the first time that there is.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/csv_table.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

/// Gives a text such as "nvbench/copy/T=I32 Elements=2^20".
std::string nvbench_name(const std::string& benchmark, const std::vector<std::string>& axes) {
  return "nvbench/" + benchmark + (axes.empty() ? "" : "/") + join(axes, " ");
}

std::optional<double> summary_value(const nlohmann::json& state, const std::string& tag) {
  for (const nlohmann::json& summary : state.value("summaries", nlohmann::json::array())) {
    if (summary.at("tag") != tag) continue;
    for (const nlohmann::json& item : summary.at("data")) {
      if (item.at("name") != "value") continue;
      const nlohmann::json& value = item.at("value");
      return value.is_number() ? value.get<double>()
                               : to_number(value.get<std::string>()).value_or(Printed()).value;
    }
  }
  return std::nullopt;
}

void add_state(const nlohmann::json& state, const Entry& entry, RunBuilder& builder) {
  if (state.value("is_skipped", false)) {
    builder.add_missing(entry, Status::skipped, state.value("skip_reason", "skipped"));
    return;
  }
  for (const std::string time :
       {"nv/cold/time/gpu/", "nv/batch/time/gpu/", "nv/cpu_only/time/cpu/"}) {
    if (const std::optional<double> mean = summary_value(state, time + "mean")) {
      builder.add(entry, {"time", "s"},
                  {*mean, 0, summary_value(state, time + "stdev/relative").value_or(0)});
      return;
    }
  }
  builder.add_missing(entry, Status::failed, "it has no time");
}

/// The axes of later benchmarks stand among the summaries of earlier ones.
bool is_nvbench_axis(const std::string& heading) {
  const std::string slug = to_slug(heading);
  const bool is_summary =
      heading.ends_with("sec)") || heading.ends_with("(bytes)") || contains(heading, "Time") ||
      slug.ends_with("noise") || slug.ends_with("hitrate") || slug.starts_with("clock-") ||
      slug.starts_with("globalmem-") ||
      is_among(slug, " samples batch batch-gpu elem-s bwutil bwpeak hbwpeak loadeff storeeff ");
  return !is_summary && !slug.empty() && !is_among(slug, " benchmark device device-name skipped ");
}

void read_nvbench_csv(CsvTable& table, RunBuilder& builder) {
  builder.saw_format("nvbench");
  builder.begin_run();
  std::vector<std::size_t> times;
  for (const char* slug : {"gpu-time-sec", "batch-gpu-sec", "cpu-time-sec"}) {
    if (const auto column = table.find(slug)) times.push_back(*column);
  }
  for (table.expect_numbers_in(times); table.next();) {
    std::vector<std::string> axes;
    for (std::size_t i = 0; i < table.headings().size(); ++i) {
      const std::string& heading = table.headings()[i];
      const bool has_power = !table.under(table.slugs()[i] + "-pow2").empty();
      if (is_nvbench_axis(heading) && !table.cell(i).empty() && !has_power)
        axes.push_back(replace_all(heading, " (pow2)", "") + "=" + table.cell(i));
    }
    const std::string name = nvbench_name(table.under("benchmark"), axes);
    const std::string device = "device:" + table.under("device");
    const auto time = std::ranges::find_if(
        times, [&](std::size_t column) { return !table.cell(column).empty(); });
    if (time == times.end()) {
      const bool is_skipped = table.under("skipped") == "Yes";
      builder.add_missing({table.line(), name, device},
                          is_skipped ? Status::skipped : Status::failed,
                          is_skipped ? "skipped" : "it has no time");
      continue;
    }
    const bool has_noise = *time + 1 < table.slugs().size() && table.slugs()[*time + 1] == "noise";
    table.add({table.line(), name, device}, *time, {"time", "s"},
              has_noise ? table.number(*time + 1).value_or(0) : 0);
  }
}

void add_markdown_row(const Words& headings, const Lines& line, const std::string& benchmark,
                      const std::string& device, RunBuilder& builder) {
  const Words cells = cells_between_bars(line.text());
  if (cells.size() != headings.size())
    builder.refuse(line.number(), "the row " + excerpt(line.text()) + " is cut off, or damaged");
  std::vector<std::string> axes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string heading(headings[i]);
    if (is_nvbench_axis(heading) && !cells[i].empty() && !cells[i].ends_with("iB"))
      axes.push_back(heading + "=" + std::string(cells[i].substr(0, cells[i].find(" = "))));
  }
  const std::string name = nvbench_name(benchmark, axes);
  for (const char* heading : {"GPU Time", "Batch GPU", "CPU Time"}) {
    const std::size_t column =
        static_cast<std::size_t>(std::ranges::find(headings, heading) - headings.begin());
    if (column == cells.size() || cells[column].empty()) continue;
    const std::size_t space = cells[column].find(' ');
    std::optional<Printed> time = to_number(cells[column].substr(0, space));
    const std::optional<Unit> unit = unit_for(std::string(cells[column].substr(space + 1)));
    if (!time || !unit) builder.refuse(line.number(), excerpt(cells[column]) + " is no time");
    if (column + 1 < cells.size() && headings[column + 1] == "Noise") {
      time->spread = to_number(cells[column + 1].substr(0, cells[column + 1].find('%')))
                         .value_or(Printed())
                         .value /
                     100;
    }
    builder.add({line.number(), name, device}, *unit, *time);
    return;
  }
  builder.add_missing({line.number(), name, device}, Status::failed, "it has no time");
}

void read_nvbench_markdown(std::string_view log, RunBuilder& builder) {
  std::string benchmark = "benchmark";
  std::string device;
  Words headings;
  for (Lines line(log); line.next();) {
    const std::string_view text = line.text();
    const Words cells = cells_between_bars(text);
    if (text == "# Benchmark Results") builder.begin_run();
    if (text.starts_with("## ")) benchmark = text.substr(3);
    if (text.starts_with("### [")) device = "device:" + to_slug(line.words()[1]);
    if (text.starts_with('#')) headings.clear();
    if (std::ranges::contains(cells, "Samples") &&
        (contains(text, "PU Time") || contains(text, "Batch GPU"))) {
      builder.saw_format("nvbench");
      headings = cells;
    } else if (headings.empty() || !text.starts_with('|') ||
               text.find_first_not_of("|-: ") > text.size()) {
      continue;
    } else if (!line.is_unended() &&
               (!text.ends_with('|') || std::ranges::none_of(text, is_digit))) {
      headings.clear();  // It is some other program's tree or table.
    } else {
      add_markdown_row(headings, line, benchmark, device, builder);
    }
  }
}

}  // namespace

void read_nvbench(std::string_view log, RunBuilder& builder) {
  for (CsvTable& table :
       CsvTable::all_in(log, "Device Name", {"benchmark", "device-name", "skipped"}, builder))
    read_nvbench_csv(table, builder);
  if (contains(log, " Samples ") && contains(log, "|")) read_nvbench_markdown(log, builder);
}

void read_nvbench_json(const nlohmann::json& document, std::size_t line, RunBuilder& builder) {
  builder.saw_format("nvbench");
  const std::string gpu = document.value("/devices/0/name"_json_pointer, "");
  builder.begin_occasion({"", "", "", "", gpu.empty() ? Properties() : Properties{{"gpu", gpu}}});
  builder.begin_run();
  builder.add_fact("gpu", gpu);
  for (const nlohmann::json& benchmark : document.at("benchmarks")) {
    for (const nlohmann::json& state : benchmark.at("states")) {
      std::vector<std::string> axes = split(state.at("name").get<std::string>(), ' ');
      if (!axes.empty() && axes.front().starts_with("Device=")) axes.erase(axes.begin());
      const std::string name = nvbench_name(benchmark.at("name"), axes);
      const std::string device = "device:" + state.value("device", nlohmann::json()).dump();
      add_state(state, {line, name, device}, builder);
    }
  }
}

}  // namespace lockstep::readers

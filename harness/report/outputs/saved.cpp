#include "report/outputs/saved.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "report/table.hpp"
#include "results/json_reader.hpp"
#include "results/result_json.hpp"

namespace lockstep::publish {
namespace {

std::optional<double> positive(const Json& value) {
  const bool is_sane = value.is_number() && value > 1e-300 && value < 1e300;
  return is_sane ? std::optional(value.get<double>()) : std::nullopt;
}

/// The case's own unit if it has one, or else its rate. `side` is such as "old_".
std::optional<double> shown_figure(const Json& row, const std::string& side) {
  const auto own = number(row, (side + "figure").c_str());
  return own ? own : number(row, (side + "per_second").c_str());
}

std::string shown_unit(const Json& row) {
  if (field(row, "gauge").is_object()) return text(row["gauge"], "unit");
  const Json& attributes = field(row, row.contains("status") ? "attributes" : "new_attributes");
  if (number(row, "figure") || number(row, "new_figure")) return text(attributes, "unit");
  const std::string iteration = text(attributes, "iteration");
  return (iteration.empty() ? "iteration" : iteration) + "s/s";
}

std::pair<std::ptrdiff_t, double> badness(const Row& row) {
  constexpr std::array order = {"failed", "slower", "undecided", "faster", "same", "measured"};
  const std::ptrdiff_t place = std::ranges::find(order, row.verdict) - order.begin();
  return {2 * place + (row.gates ? 0 : 1), -std::abs(std::log(row.ratio.value_or(1)))};
}

std::string kind_of(const std::string& json_text, const std::string& file_name) {
  constexpr std::array kinds = {"verdict",   "matrix",  "bisect", "result",
                                "resources", "history", "error",  "summary"};
  const JsonReader in(json_text, file_name, "Give a file that --json wrote.");
  const std::string format = in.words("/format");
  in.version(format, result_format_version);
  for (const std::string kind : kinds) {
    if (format != "lockstep-" + kind) continue;
    if (kind != "summary") in.elements(kind == "resources" ? "/kernels" : "/cases");
    return kind;
  }
  throw Error(ExitCode::usage, file_name + " is a " + format + " file, which has no report",
              "Give what --json wrote for compare, check, diff, matrix, bisect, run or history.");
}

}  // namespace

const Json& field(const Json& object, const char* name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

const Json& list(const Json& object, const char* name) {
  static const Json none = Json::array();
  return field(object, name).is_array() ? object[name] : none;
}

std::string text(const Json& object, const char* name) {
  return field(object, name).is_string() ? object[name].get<std::string>() : "";
}

std::optional<double> number(const Json& object, const char* name) {
  if (!field(object, name).is_number()) return std::nullopt;
  return std::clamp(object[name].get<double>(), -1e18, 1e18);
}

std::vector<std::string> texts(const Json& object, const char* name) {
  std::vector<std::string> all;
  for (const Json& each : list(object, name)) {
    if (each.is_string()) all.push_back(each);
  }
  return all;
}

Row::Row(const Json& row)
    : json(&row),
      name(text(row, "name")),
      verdict(text(row, row.contains("verdict") ? "verdict" : "status")),
      basis(text(row, "basis")),
      reason(text(row, "reason")),
      gates(field(row, "gates") != false),
      cell(cell_label(field(row, "cell"))),
      unit(shown_unit(row)),
      before(shown_figure(row, "old_")),
      after(shown_figure(row, row.contains("status") ? "" : "new_")),
      ratio(positive(field(row, "cost_ratio"))) {
  for (const std::string& remark : texts(row, "remarks"))
    reason += (reason.empty() ? "" : "\n") + remark;
  if (!before && !after) {
    before = number(row, "old");
    after = number(row, "new");
    unit = before || after ? text(row, "unit") : "";
  }
  if (text(row, "metric") == "share_of_bytes") {
    before = 100 * before.value_or(0);
    after = 100 * after.value_or(0);
    unit = "% of bytes";
  }
  if (const Json& ends = list(row, "interval"); ratio && ends.size() == 2) {
    high = positive(ends[1]);
    low = high ? positive(ends[0]) : std::nullopt;
  }
}

Saved::Saved(const std::string& json_text, const std::string& file_name)
    : kind(kind_of(json_text, file_name)) {
  json = Json::parse(json_text);
  verdict = text(json, "verdict");
  for (const Json& row : list(json, "cases")) rows.emplace_back(row);
  std::ranges::stable_sort(rows, {}, badness);

  const Json& given = field(json, "headline");
  headline = {text(given, "what"), texts(given, "details"), texts(given, "causes")};
  if (kind == "error" || kind == "summary") headline.what = text(json, kind.c_str());
  if (headline.what.empty()) {
    headline.what = (kind == "resources" ? counted(list(json, "kernels").size(), "GPU kernel")
                                         : counted(rows.size(), "case")) +
                    ".";
  }
  if (verdict.empty() && !rows.empty() && rows.front().fails()) verdict = rows.front().verdict;
}

std::vector<std::pair<std::string, const Json*>> Saved::comparisons() const {
  std::vector<std::pair<std::string, const Json*>> all;
  if (kind == "verdict") all.emplace_back("", &json);
  for (const Json& cell : list(json, "cells")) all.emplace_back(cell_number(all.size()), &cell);
  return all;
}

std::vector<std::string> Saved::notes() const {
  std::vector<std::string> all = texts(json, "notes");
  const bool counts =
      std::ranges::any_of(rows, [](const Row& row) { return row.basis == "stored"; });
  if (counts && !text(json, "stored_role").empty()) {
    all.insert(all.begin(), "Stored figures: " + text(json, "stored_role"));
  }
  for (const Json& cell : list(json, "cells")) {
    for (const std::string& note : texts(cell, "notes")) {
      if (std::ranges::count(all, note) == 0) all.push_back(note);
    }
  }
  return all;
}

std::vector<std::pair<std::string, std::string>> Saved::versions() const {
  const Json* print = &field(field(field(json, "sides"), "new"), "fingerprint");
  if (kind == "result") print = &field(json, "fingerprint");
  for (const Json& cell : list(json, "cells")) {
    if (print->is_null()) print = &field(cell, "fingerprint");
  }
  std::vector<std::pair<std::string, std::string>> all;
  for (const Json* facts :
       {&field(*print, "hardware"), &field(*print, "software"), &field(json, "toolchain")}) {
    for (const auto& each : facts->items()) {
      const bool is_minor = each.key().starts_with("library.") || each.key().starts_with("KOKKOS_");
      if (each.value().is_string() && !is_minor) all.emplace_back(each.key(), each.value());
    }
  }
  const Json& shape = field(*print, "shape");
  const auto count = [&](const char* name) {
    return static_cast<int>(std::clamp(number(shape, name).value_or(0), 0.0, 1e9));
  };
  all.emplace_back("run", describe({text(shape, "backend"), count("nodes"), count("ranks_per_node"),
                                    count("threads")}));
  const Json& made = field(json, "made");
  all.emplace_back("commit", text(made, "commit"));
  all.emplace_back("lockstep", trim(text(made, "version") + " " + text(made, "time")));
  std::erase_if(all, [](const auto& each) { return each.second.empty(); });
  return all;
}

std::string cell_label(const Json& index) {
  return index.is_number_unsigned() ? cell_number(index.get<std::size_t>()) : "";
}

std::string figure_text(const std::optional<double>& figure) {
  if (!figure) return "";
  const bool is_count = *figure == std::floor(*figure) && std::abs(*figure) < 1e6;
  return is_count || *figure < 1e-4 ? fmt::format("{:.6g}", *figure) : format_rate(*figure);
}

std::string change_text(const std::optional<double>& ratio) {
  return ratio ? format_change(*ratio) : "";
}

std::string interval_text(const Row& row) {
  return row.low ? change_text(row.low) + " to " + change_text(row.high) : "";
}

}  // namespace lockstep::publish

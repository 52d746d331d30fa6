#include <fmt/core.h>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"

namespace lockstep::publish {
namespace {

/// A spreadsheet takes a cell that starts with one of these for a formula, whatever its quotes.
/// One that is set to semicolons would start a new cell after each.
std::string text_cell(const std::string& words) {
  std::string cell;
  bool at_start = true;
  for (const char c : words) {
    const bool is_blank = static_cast<unsigned char>(c) <= ' ';
    if (at_start && std::string_view("=+-@").find(c) != std::string_view::npos) cell += '\'';
    cell += is_blank ? ' ' : c;
    at_start = c == ';' || (at_start && (is_blank || c == '"'));
  }
  return "\"" + replace_all(cell, "\"", "\"\"") + "\"";
}

std::string number_cell(const std::optional<double>& value) {
  return value ? fmt::format("{:.10g}", *value) : "";
}

}  // namespace

std::string to_csv(const Saved& saved) {
  std::string all = "name,cell,basis,verdict,gates,unit,old,new,cost_ratio,low,high,reason\n";
  for (const Row& row : saved.rows) {
    all += join({text_cell(row.name), text_cell(row.cell), text_cell(row.basis),
                 text_cell(row.verdict), row.gates ? "true" : "false", text_cell(row.unit),
                 number_cell(row.before), number_cell(row.after), number_cell(row.ratio),
                 number_cell(row.low), number_cell(row.high), text_cell(row.reason)},
                ",") +
           "\n";
  }
  return all;
}

}  // namespace lockstep::publish

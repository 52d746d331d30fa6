
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/outputs/formats.hpp"

#include <format>

namespace lockstep::report {
namespace {

/// A spreadsheet takes a cell that starts with one of these for a formula, whatever its quotes.
/// A spreadsheet that is set to semicolons would start a new cell after each.
std::string text_cell(const std::string& words) {
  std::string cell;
  bool at_start = true;
  for (const char c : exportable(words)) {
    const bool is_blank = static_cast<unsigned char>(c) <= ' ';
    if (at_start && std::string_view("=+-@").contains(c)) cell += '\'';
    cell += is_blank ? ' ' : c;
    at_start = c == ';' || (at_start && (is_blank || c == '"'));
  }
  return "\"" + replace_all(cell, "\"", "\"\"") + "\"";
}

std::string number_cell(const std::optional<double>& value) {
  return value ? std::format("{:.10g}", *value) : "";
}

}  // namespace

std::string to_csv(const Document& document) {
  std::string all = "name,cell,basis,verdict,gates,unit,old,new,cost_ratio,low,high,reason\n";
  for (const Record& row : document.records) {
    const CostRatio ratio = row.ratio.value_or(CostRatio());
    const bool has_interval = ratio.low && ratio.high;
    all += join({text_cell(row.name), text_cell(row.cell ? cell_number(*row.cell) : ""),
                 '"' + row.basis + '"', '"' + row.verdict + '"', row.gates ? "true" : "false",
                 text_cell(row.unit), number_cell(row.before), number_cell(row.after),
                 row.ratio ? number_cell(ratio.estimate) : "",
                 has_interval ? number_cell(ratio.low) : "",
                 has_interval ? number_cell(ratio.high) : "", text_cell(row.reason)},
                ",") +
           "\n";
  }
  return all;
}

}  // namespace lockstep::report


#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/outputs/formats.hpp"
#include "report/outputs/markup.hpp"

#include <format>

namespace lockstep::report {

namespace {

/// CDash held 70 characters of a name until May 2025. The digest keeps shortened ones apart.
std::string measurement_name(const std::string& name, const std::string& ending) {
  constexpr std::size_t longest = 70;
  if (name.size() + ending.size() <= longest) return name + ending;
  const std::string tail = "~" + digest(name).substr(10) + ending;
  std::size_t kept = longest - std::min(longest, tail.size());
  while (kept > 0 && (static_cast<unsigned char>(name[kept]) & 0xc0U) == 0x80)
    --kept;  // The cut must not fall within a character of UTF-8.
  return name.substr(0, kept) + tail;
}

}  // namespace

std::string to_cdash(const Document& document) {
  std::string all;
  const auto add = [&](const char* type, const std::string& name, const std::string& value) {
    const auto one_line = [](const std::string& words) { return replace_all(words, "\n", " "); };
    all += element("CTestMeasurement", {{"type", type}, {"name", one_line(name)}}, one_line(value))
               .source() +
           "\n";
  };
  add("text/string", "verdict",
      (document.verdict ? verdict_word(document) + ": " : "") + document.headline.what);
  for (const Record& row : document.records) {
    const std::string name =
        exportable(trim(row.name + " " + (row.cell ? cell_number(*row.cell) : "") + row.arch));
    const bool is_system = row.basis == "stored" && !row.gates;
    if (row.after && !is_system)
      add("numeric/double", measurement_name(name, " (" + row.unit + ")"),
          std::format("{:.6g}", *row.after));
    if (row.ratio) {
      add("numeric/double",
          measurement_name(name, row.basis == "stored" ? " (stored cost ratio)" : " (cost ratio)"),
          std::format("{:.6g}", row.ratio->estimate));
    }
  }
  return all;
}

}  // namespace lockstep::report

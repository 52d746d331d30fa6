#include <fmt/core.h>

#include "publish/formats.hpp"
#include "publish/markup.hpp"
#include "support/text.hpp"

namespace lockstep::publish {

std::string to_cdash(const Saved& saved) {
  std::string all;
  const auto add = [&](const char* type, const std::string& name, const std::string& value) {
    const auto one_line = [](const std::string& words) { return replace_all(words, "\n", " "); };
    all += element("CTestMeasurement", {{"type", type}, {"name", one_line(name)}}, one_line(value))
               .source() +
           "\n";
  };
  add("text/string", "verdict",
      saved.verdict + (saved.verdict.empty() ? "" : ": ") + saved.headline.what);
  for (const Row& row : saved.rows) {
    const std::string name = trim(row.name + " " + row.cell + text(*row.json, "arch"));
    const bool is_system = row.basis == "stored" && !row.gates;
    if (row.after && !is_system)
      add("numeric/double", name + " (" + row.unit + ")", fmt::format("{:.6g}", *row.after));
    if (row.ratio) {
      add("numeric/double",
          name + (row.basis == "stored" ? " (stored cost ratio)" : " (cost ratio)"),
          fmt::format("{:.6g}", *row.ratio));
    }
  }
  return all;
}

}  // namespace lockstep::publish

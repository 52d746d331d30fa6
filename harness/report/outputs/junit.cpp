
#include <cmath>
#include <format>
#include <map>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/outputs/formats.hpp"
#include "report/outputs/markup.hpp"

namespace lockstep::report {
namespace {

/// Gives the element that a test has for its outcome, or null for a pass. What is not settled is no
/// pass.
const char* outcome_of(const std::string& verdict, bool gates, bool fails_undecided) {
  if (gates && (verdict == "slower" || (verdict == "undecided" && fails_undecided)))
    return "failure";
  if (gates && verdict == "failed") return "error";
  return verdict == "same" || verdict == "faster" || verdict == "measured" ? nullptr : "skipped";
}

std::string figure_text(double figure) {
  const bool is_count = figure == std::floor(figure) && std::abs(figure) < 1e6;
  return is_count || figure < 1e-4 ? std::format("{:.6g}", figure) : format_rate(figure);
}

std::string message_of(const Record& row) {
  std::string message = row.verdict + (row.gates ? "" : ", which does not count");
  if (row.ratio) message += ": " + format_change(row.ratio) + " time";
  if (const std::string interval = format_interval(row.ratio); !interval.empty())
    message += " (" + interval + ")";
  if (row.before && row.after) {
    message +=
        std::format(", {} to {} {}", figure_text(*row.before), figure_text(*row.after), row.unit);
  }
  return row.reason.empty() ? message : message + "\n" + row.reason;
}

}  // namespace

std::string to_junit(const Document& document) {
  Markup tests;
  std::map<std::string, int> counts;
  const auto add = [&](const std::string& group, const std::string& name, const char* outcome,
                       const std::string& message) {
    ++counts["tests"];
    Markup content = tag("system-out", message);
    if (outcome != nullptr) {
      ++counts[outcome];
      content = element(outcome, {{"message", message.substr(0, message.find('\n'))}}, message);
    }
    tests +=
        "\n" + element("testcase", {{"classname", "lockstep." + group}, {"name", name}}, content);
  };
  // A cell that did not build, or an error, has no case to fail.
  std::string summary = document.headline.what;
  for (const std::string& cause : document.headline.causes) summary += "\nLikely cause: " + cause;
  add(document.kind, "overall", outcome_of(verdict_word(document), true, !document.passes),
      summary);
  for (const Record& row : document.records) {
    const std::string group = row.cell ? "cell" + std::to_string(*row.cell + 1) : row.basis;
    add(group.empty() ? "cases" : group, trim(row.name + " " + row.arch),
        outcome_of(row.verdict, row.gates, row.fails_undecided), message_of(row));
  }
  const auto count = [&](const char* name) { return std::to_string(counts[name]); };
  const Attributes totals = {{"name", "lockstep"},
                             {"tests", count("tests")},
                             {"failures", count("failure")},
                             {"errors", count("error")},
                             {"time", std::format("{:.3f}", document.seconds)}};
  Attributes suite = totals;
  suite.emplace_back("skipped", count("skipped"));
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" +
         element("testsuites", totals, element("testsuite", suite, tests + "\n")).source() + "\n";
}

}  // namespace lockstep::report

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "report/outputs/formats.hpp"
#include "report/outputs/markup.hpp"

namespace lockstep::publish {
namespace {

/// The element that a test has for its outcome; null for a pass. What is not settled is no pass.
const char* outcome_of(const std::string& verdict, bool gates, const Json& json) {
  if (gates &&
      (verdict == "slower" || (verdict == "undecided" && field(json, "likely_slower") == true)))
    return "failure";
  if (gates && verdict == "failed") return "error";
  return verdict == "same" || verdict == "faster" || verdict == "measured" || verdict.empty()
             ? nullptr
             : "skipped";
}

std::string message_of(const Row& row) {
  std::string message = row.verdict + (row.gates ? "" : ", which does not count");
  if (row.ratio) message += ": " + change_text(row.ratio) + " time";
  if (row.low) message += " (" + interval_text(row) + ")";
  if (row.before && row.after) {
    message +=
        fmt::format(", {} to {} {}", figure_text(row.before), figure_text(row.after), row.unit);
  }
  return row.reason.empty() ? message : message + "\n" + row.reason;
}

}  // namespace

std::string to_junit(const Saved& saved) {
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
  std::string summary = saved.headline.what;
  for (const std::string& cause : saved.headline.causes) summary += "\nLikely cause: " + cause;
  add(saved.kind, "overall", outcome_of(saved.verdict, true, saved.json), summary);
  for (const Row& row : saved.rows) {
    const std::string group = row.cell.empty() ? row.basis : "cell" + row.cell.substr(1);
    add(group.empty() ? "cases" : group, trim(row.name + " " + text(*row.json, "arch")),
        outcome_of(row.verdict, row.gates, *row.json), message_of(row));
  }
  const auto count = [&](const char* name) { return std::to_string(counts[name]); };
  const Attributes totals = {
      {"name", "lockstep"},
      {"tests", count("tests")},
      {"failures", count("failure")},
      {"errors", count("error")},
      {"time", fmt::format("{:.3f}", number(saved.json, "seconds").value_or(0))}};
  Attributes suite = totals;
  suite.emplace_back("skipped", count("skipped"));
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" +
         element("testsuites", totals, element("testsuite", suite, tests + "\n")).source() + "\n";
}

}  // namespace lockstep::publish

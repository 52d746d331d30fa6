#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

std::string in_percent(double fraction) {
  return fmt::format("{:.{}f}%", 100 * fraction, fraction < 0.01 ? 2 : 1);
}

std::string summary_of(const Checkup& checkup) {
  const Sensitivity& min_sensitive = checkup.cases.front();
  if (!min_sensitive.problem.empty()) return "No case could be measured.";
  if (!min_sensitive.detectable) {
    return fmt::format(
        "In {:g} s, {} gets too few rounds for any verdict. Raise --budget, or narrow --filter.",
        checkup.budget, min_sensitive.name);
  }
  const auto blunt = std::ranges::count_if(
      checkup.cases, [](const Sensitivity& each) { return each.detectable > each.threshold; });
  return fmt::format(
      "In {:g} s, this machine detects a slowdown of {}{}, 9 times in 10.\n{}", checkup.budget,
      in_percent(*min_sensitive.detectable), checkup.cases.size() > 1 ? " in any one case" : "",
      blunt == 0 ? "That is within the threshold, so a lower --threshold would work too."
                 : "In " + counted(blunt, "case") +
                       ", that is past the threshold. Four times the --budget about halves it.");
}

}  // namespace

Sections sections_of(const Checkup& checkup) {
  Table table{"`>>>>", {"case", "rounds", "noise of a round", "detects", "threshold"}};
  for (const Sensitivity& each : checkup.cases) {
    const bool is_known = each.problem.empty() && each.rounds > 1;
    table.add({each.name, std::to_string(each.rounds), is_known ? in_percent(each.noise) : "-",
               each.detectable ? in_percent(*each.detectable) : "-",
               fmt::format("{:g}%", 100 * each.threshold)});
    table.add_remark(each.problem);
  }
  Section cases{"cases", ""};
  cases.add(table);
  Section remedies{"remedies", ""};
  remedies.add(Paragraph{"", Paragraph::Kind::plain, Detail::normal,
                         checkup.diagnoses.empty() ? "Nothing to fix was found." : "What to fix"});
  for (const Diagnosis& each : checkup.diagnoses)
    remedies.add_item(each.symptom + "\n    " + each.remedy);
  return {opening_section({checkup.worker + ", against itself",
                           fmt::format("{}; measured for {:.0f} s",
                                       describe(checkup.fingerprint.shape), checkup.seconds)}),
          cases, remedies, notes_section(checkup.notes), opening_section({summary_of(checkup)})};
}

}  // namespace lockstep::report

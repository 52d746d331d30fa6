
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

std::string format_idle(double seconds) {
  constexpr double hour = 3600;
  constexpr double day = 24 * hour;
  if (seconds >= 2 * day) return std::format("{:.0f} d", seconds / day);
  return seconds >= hour ? std::format("{:.0f} h", seconds / hour)
                         : std::format("{:.0f} min", seconds / 60);
}

std::string in_percent(double fraction) {
  return std::format("{:.{}f}%", 100 * fraction, fraction < 0.01 ? 2 : 1);
}

std::string summary_of(const Checkup& checkup) {
  const Sensitivity& min_sensitive = checkup.cases.front();
  if (!min_sensitive.problem.empty()) return "No case could be measured.";
  if (!min_sensitive.detectable) {
    return std::format(
        "In {:g} s, {} gets too few rounds for any verdict. Raise --budget, or narrow --filter.",
        checkup.budget, min_sensitive.name);
  }
  const auto blunt = std::ranges::count_if(
      checkup.cases, [](const Sensitivity& each) { return each.detectable > each.threshold; });
  return std::format(
      "In {:g} s, this machine detects a slowdown of {}{}, 9 times in 10.\n{}", checkup.budget,
      in_percent(*min_sensitive.detectable), checkup.cases.size() > 1 ? " in any one case" : "",
      blunt == 0 ? "That is within the threshold, so a lower --threshold would work too."
                 : "In " + counted(blunt, "case") +
                       ", that is past the threshold. Four times the --budget about halves it.");
}

}  // namespace

// This file makes the sections that many answers share, and the answers that are only a list or a
// line.

Section opening_section(const std::vector<std::string>& lines) {
  Section section{"opening", "", "", Section::Place::opening};
  for (const std::string& line : lines) {
    if (!line.empty()) section.add(Paragraph{line});
  }
  return section;
}

std::string describe_build(const Fingerprint& print) {
  std::vector<std::string> parts;
  if (print.software.contains("compiler")) parts.push_back(print.software.at("compiler"));
  if (print.software.contains("kokkos.version") && !print.software.at("kokkos.version").empty())
    parts.push_back("Kokkos " + print.software.at("kokkos.version"));
  return join(parts, " and ");
}

void add_builds(Section& section, const Fingerprint& before, const Fingerprint& after) {
  const std::string old_build = describe_build(before);
  const std::string new_build = describe_build(after);
  if (new_build.empty()) return;
  const bool differ = !old_build.empty() && !new_build.starts_with(old_build);
  section.add(Paragraph{differ ? "old built with " + old_build + "; new with " + new_build
                               : "built with " + new_build,
                        Paragraph::Kind::plain, Detail::summary});
}

Section notes_section(const Notes& notes) {
  Section section{"notes", "Notes", "", Section::Place::body, false};
  for (const Note& note : notes) {
    section.add(Paragraph{(note.is_warning ? "" : "Note: ") + to_string(note),
                          Paragraph::Kind::note, Detail::summary});
  }

  return section;
}

Sections sections_of(const Summary& summary) {
  return {opening_section({trim(summary.text)})};
}

Sections sections_of(const Failure& /*failure*/) {
  return {};
}

Sections sections_of(const CaseList& list) {
  Section section = opening_section({});
  Table table{"`><", {"case", "seconds for a verdict", ""}};
  double sum = 0;
  for (const auto& [name, seconds, reason] : list.cases) {
    if (list.with_costs) {
      table.add({name, seconds ? std::format("{:.1f}", *seconds) : "-",
                 reason.substr(0, reason.find('\n'))});
    } else {
      section.add(Paragraph{name});
    }
    sum += seconds.value_or(0);
  }
  if (!list.with_costs) return {section};
  section.add(table);
  section.add(Paragraph{std::format("A comparison of all takes {:.0f} s or more.", sum),
                        Paragraph::Kind::note});
  return {section};
}

Sections sections_of(const CacheListing& listing) {
  Table table{"<`>><", {"kind", "name", "size", "unused for", ""}, "item"};
  double bytes = 0;
  for (const CacheItem& item : listing.items) {
    table.add({item.kind, item.name.substr(0, 16), format_bytes(static_cast<double>(item.bytes)),
               format_idle(item.idle_seconds), item.description});
    bytes += static_cast<double>(item.bytes);
  }
  Section section = opening_section({});
  section.add(table);
  section.add(Paragraph{std::format("{}{}, {}, {} {}", listing.pruned ? "Removed " : "",
                                    counted(listing.items.size(), "item"), format_bytes(bytes),
                                    listing.pruned ? "from" : "in", listing.folder),
                        Paragraph::Kind::note});
  return {section};
}

Sections sections_of(const Checkup& checkup) {
  Table table{"`>>>>", {"case", "rounds", "noise of a round", "detects", "threshold"}};
  for (const Sensitivity& each : checkup.cases) {
    const bool is_known = each.problem.empty() && each.rounds > 1;
    table.add({each.name, std::to_string(each.rounds), is_known ? in_percent(each.noise) : "-",
               each.detectable ? in_percent(*each.detectable) : "-",
               std::format("{:g}%", 100 * each.threshold)});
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
                           std::format("{}; measured for {:.0f} s",
                                       describe(checkup.fingerprint.shape), checkup.seconds)}),
          cases, remedies, notes_section(checkup.notes), opening_section({summary_of(checkup)})};
}

}  // namespace lockstep::report

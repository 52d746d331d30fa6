
#include <algorithm>
#include <format>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/causes.hpp"
#include "report/changes.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

/// Gives a phrase such as "The time of a timestep", or nothing if the rows have units of their own.
std::string what_is_shown(const Rows& rows) {
  if (std::ranges::none_of(rows, [](const Finding* row) {
        return is_shown_by_time(*row) && own_unit(shown_side(*row)).empty();
      }))
    return "";
  return " Times are for one " + replace_all(rate_unit(new_sides(rows)), "s/s", "") + ".";
}

std::string describe_method(const Comparison& comparison) {
  std::string shape = describe(comparison.new_side.fingerprint.shape);
  if (!traits_of(comparison.source).is_measured_here) return shape;
  if (!comparison.timed || (comparison.changes && comparison.seconds == 0))
    return shape + "; nothing was timed";
  return std::format("{}; measured for {:.0f} s",
                     traits_of(comparison.source).tells_its_build ? shape : "unmodified programs",
                     comparison.seconds);
}

Section live_section(const Comparison& comparison, const Rows& rows) {
  Section section{"cases", "Did it get slower?"};
  if (rows.empty()) return section;
  if (traits_of(comparison.source).runs_cases_together) {
    section.lead = comparison.alternated ? "Whole launches, in random order:" : "In time slices:";
  } else {
    section.title = "Did the build get slower?";
    Rows timed = rows;
    std::erase_if(timed, [](const Finding* row) { return row->is_unchanged; });
    section.lead = timed.empty() ? "No case needed timing."
                                 : "Both sides ran just now." + what_is_shown(timed);
  }
  add_cases(section, comparison, rows);
  return section;
}

/// Stored figures that do not count are set apart, and summed up in a line.
void set_aside(Section& section, const Comparison& comparison, const Rows& rows) {
  section.title = "Not part of the verdict: this machine against its stored figures";
  section.lead.clear();
  section.place = Section::Place::aside;
  const auto [least, most] =
      std::ranges::minmax(rows, {}, [](const Finding* row) { return row->ratio.value().estimate; });
  const auto moved =
      std::ranges::count_if(rows, [](const Finding* row) { return has_moved(row->verdict); });
  const std::string range = format_change(least->ratio) + " to " + format_change(most->ratio);
  if (moved == 0) {
    section.add_item("No case stands out from the machine's drift: " + range + " time.");
    return;
  }
  section.add_item(
      std::format("The old side takes {} time against when it was recorded, which stands out in {} "
                  "of {}. That is the machine's change, not the code's.",
                  range, moved, counted(rows.size(), "case")),
      Detail::summary);
  Section details;
  add_cases(details, comparison, rows);

  for (const Block& block : details.blocks) {
    const auto* table = std::get_if<Table>(&block);
    if (table == nullptr) continue;
    Table folded = *table;
    for (TableRow& row : folded.rows) row.detail = Detail::folded;
    section.add(std::move(folded));
  }
}

Section stored_section(const Comparison& comparison, const Rows& rows, bool alone) {
  Section section{alone ? "cases" : "stored",
                  alone ? "Did it get slower?" : "Did the system get slower?"};
  if (rows.empty()) return section;
  const bool counts = alone || std::ranges::any_of(rows, [](const Finding* row) {
                        return row->gates || !row->ratio;
                      });
  if (traits_of(comparison.source).is_measured_here) {
    section.lead =
        std::format("The {} {} today, against its stored figures.{}", alone ? "new" : "old",
                    traits_of(comparison.source).noun, what_is_shown(rows));
  }
  if (counts) {
    add_cases(section, comparison, rows);
  } else {
    set_aside(section, comparison, rows);
  }
  if (comparison.stored_role.empty()) return section;
  section.add(Paragraph{replace_all(comparison.stored_role, ". ", ".\n"),
                        !traits_of(comparison.source).is_measured_here ? Paragraph::Kind::heading
                                                                       : Paragraph::Kind::item,
                        counts ? Detail::summary : Detail::normal});
  return section;
}

Section kernels_section(const Comparison& comparison, const Rows& rows) {
  Section section{"kernels", "Did the GPU kernels get worse?",
                  comparison.timed ? "What changed in them is a likely cause of any change in time:"
                                   : "By the compiler's figures:"};
  if (std::ranges::any_of(
          rows, [](const Finding* row) { return row->gates && row->verdict <= Verdict::slower; })) {
    section.place = Section::Place::cause;
  }
  add_kernel_changes(section, rows);
  return section;
}

Section ranks_section(const Comparison& comparison, const Rows& live) {
  Section section{"ranks", "Ranks and memory", "", Section::Place::body, false};
  std::vector<const SideSeries*> old_sides;
  for (const Finding* row : live) old_sides.push_back(&row->old_side);
  add_stragglers(section, old_sides, comparison.old_side.hosts, " on the old side");
  add_stragglers(section, new_sides(live), comparison.new_side.hosts, " on the new side");
  if (comparison.memory.old_peak > 0)
    section.add(Paragraph{"T" + describe_memory(comparison).substr(1)});
  return section;
}

Section differences_section(const char* id, const char* title,
                            const std::vector<Difference>& changes) {
  Section section{id, title};
  const auto shown = [](const std::string& value) { return value.empty() ? "(none)" : value; };
  for (const auto& [name, before, after] : changes) {
    section.add(Paragraph{shown(before) + " -> " + shown(after), Paragraph::Kind::property,
                          Detail::summary, name});
  }
  return section;
}

Section executables_section(const Comparison& comparison) {
  Section section{"executables", "What was run"};
  if (overall_verdict(comparison) == Verdict::slower)
    add_executables(section, comparison.old_side.executable, comparison.new_side.executable);
  return section;
}

Section changes_section(Section section, const std::vector<GateChange>& changes) {
  Table table{"`<", {"name", "what"}, section.id + " case"};
  for (const auto& [name, text] : changes) table.add({name, text}, Detail::summary);
  section.place = Section::Place::opening;
  if (!changes.empty()) section.add(table);
  return section;
}

Section waived_section(const Comparison& comparison) {
  Table table{"`><<", {"case", "time", "until", "because"}, "waiver"};
  for (const auto& [name, reason, expires, ratio] : comparison.waived) {
    table.add({name, ratio ? format_change(*ratio) : "", expires, reason}, Detail::summary);
  }
  Section section{"waived", "Waived", "", Section::Place::opening};
  section.add(table);
  return section;
}

}  // namespace

Sections sections_of(const Comparison& comparison) {
  const auto rows_with = [&](Basis basis) {
    return rows_where(comparison, [&](const Finding& row) { return row.basis == basis; });
  };
  const Rows live = rows_with(Basis::live);
  const Rows stored = rows_with(Basis::stored);
  const ComparedSide& before = comparison.old_side;
  const ComparedSide& after = comparison.new_side;
  Section opening =
      opening_section({"old: " + before.name, "new: " + after.name, describe_method(comparison),
                       transport_line(new_sides(live.empty() ? stored : live))});
  add_builds(opening, before.fingerprint, after.fingerprint);
  Section changes{"changes", "What changed?", "", Section::Place::opening};
  for (const std::string& sentence : describe_changes(comparison))
    changes.add_item(sentence, Detail::summary);
  if (!comparison.configuration.empty()) {
    opening.add(Paragraph{"The old side was configured with: " + comparison.configuration});
  }
  Sections sections = {
      opening,
      changes,
      changes_section({"loosened", "Loosened by this change", ", and in force once it is merged:"},
                      comparison.loosened),
      changes_section({"excused", "Excused", ", though the old side's gate covered them:"},
                      comparison.excused),
      waived_section(comparison),
      curves_section({{"", &comparison}}),
      live_section(comparison, live),
      ranks_section(comparison, live),
      adapters_section(comparison, Basis::live),
      kernels_section(comparison, rows_with(Basis::compiled)),
      differences_section("differences", "What differs between old and new",
                          differences(before.fingerprint, after.fingerprint)),
      stored_section(comparison, stored, live.empty()),
      adapters_section(comparison, Basis::stored),
      differences_section("system", "What has changed in the system since the baseline",
                          comparison.system_changes),
      executables_section(comparison),
      notes_section(comparison.notes)};
  // A terminal is read from its last line, so there what does not count comes before what does.
  std::ranges::stable_partition(sections, [](const Section& each) {
    return each.place == Section::Place::opening || each.place == Section::Place::aside;
  });
  for (const Finding* row : live) {
    if (row->explanation.profile) sections.push_back(causes_section(row->name, row->explanation));
  }
  return sections;
}

}  // namespace lockstep::report

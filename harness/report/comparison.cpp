#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/causes.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

std::string unit_of(const Rows& rows) {
  return shared_unit(new_sides(rows));
}

bool has_own_units(const Rows& rows) {
  return std::ranges::all_of(
             rows,
             [](const CaseVerdict* row) { return !attribute_of(row->new_side, "unit").empty(); }) &&
         (rows.size() > 2 || !own_unit(new_sides(rows)).empty());
}

std::string describe_method(const Comparison& comparison) {
  std::string shape = describe(comparison.new_side.fingerprint.shape);
  if (comparison.source == Source::files) return shape;
  if (!comparison.timed) return shape + "; nothing was timed";
  return fmt::format("{}; measured for {:.0f} s",
                     comparison.source == Source::commands ? "unmodified programs" : shape,
                     comparison.seconds);
}

Section live_section(const Comparison& comparison, const Rows& rows) {
  Section section{"cases", "Did it get slower?"};
  if (rows.empty()) return section;
  if (comparison.source == Source::commands) {
    section.lead = comparison.alternated ? "Whole launches, in random order:" : "In time slices:";
  } else {
    section.title = "Did the build get slower?";
    section.lead =
        fmt::format("Both workers live{}:", has_own_units(rows) ? "" : ", in " + unit_of(rows));
  }
  add_cases(section, comparison, rows);
  return section;
}

/// Rows that neither count nor stand out are summed up in a line.
Section stored_section(const Comparison& comparison, const Rows& rows, bool alone) {
  Section section{alone ? "cases" : "stored",
                  alone ? "Did it get slower?" : "Did the system get slower?"};
  if (rows.empty()) return section;
  if (comparison.source != Source::files) {
    section.lead =
        fmt::format("The {} {} today against the stored {}:", alone ? "new" : "old",
                    comparison.source == Source::workers ? "worker" : "command", unit_of(rows));
  }
  const bool tells = std::ranges::any_of(
      rows, [](const CaseVerdict* row) { return row->gates || has_moved(row->verdict); });
  if (tells) {
    add_cases(section, comparison, rows);
  } else {
    const auto [least, most] = std::ranges::minmax(
        rows, {}, [](const CaseVerdict* row) { return row->ratio.value().estimate; });
    section.add_item(fmt::format("No case stands out from the machine's drift: {} to {} time.",
                                 format_change(least->ratio), format_change(most->ratio)));
  }
  if (comparison.stored_role.empty()) return section;
  section.add(Paragraph{
      replace_all(comparison.stored_role, ". ", ".\n"),
      comparison.source == Source::files ? Paragraph::Kind::heading : Paragraph::Kind::item,
      tells ? Detail::summary : Detail::normal});
  return section;
}

Section kernels_section(const Comparison& comparison, const Rows& rows) {
  Section section{"kernels", "Did the GPU kernels get worse?",
                  comparison.timed ? "What changed in them is a likely cause of any change in time:"
                                   : "By the compiler's figures:"};
  if (std::ranges::any_of(rows, [](const CaseVerdict* row) {
        return row->gates && row->verdict <= Verdict::slower;
      })) {
    section.place = Section::Place::cause;
  }
  add_kernel_changes(section, rows);
  return section;
}

Section ranks_section(const Comparison& comparison, const Rows& live) {
  Section section{"ranks", "Ranks and memory", "", Section::Place::body, false};
  std::vector<const SideSeries*> old_sides;
  for (const CaseVerdict* row : live) old_sides.push_back(&row->old_side);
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

Section waived_section(const Comparison& comparison) {
  Table table{"`><<", {"case", "time", "until", "because"}, "waiver"};
  for (const auto& [name, reason, expires, ratio] : comparison.waived) {
    table.add({name, ratio ? format_change(*ratio) : "", expires, reason}, Detail::summary);
  }
  Section section{"waived", "Waived"};
  section.add(table);
  return section;
}

}  // namespace

Sections sections_of(const Comparison& comparison) {
  const auto rows_with = [&](Basis basis) {
    return rows_where(comparison, [&](const CaseVerdict& row) { return row.basis == basis; });
  };
  const Rows live = rows_with(Basis::live);
  const Rows stored = rows_with(Basis::stored);
  const ComparedSide& before = comparison.old_side;
  const ComparedSide& after = comparison.new_side;
  Sections sections = {
      opening_section({"old: " + before.name, "new: " + after.name, describe_method(comparison),
                       transport_line(new_sides(live.empty() ? stored : live))}),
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
      waived_section(comparison),
      executables_section(comparison),
      notes_section(comparison.notes)};
  for (const CaseVerdict* row : live) {
    if (row->explanation.profile) sections.push_back(causes_section(row->name, row->explanation));
  }
  return sections;
}

}  // namespace lockstep::report

// The sections that many answers share, and the answers that are only a list or a line.

#include <fmt/format.h>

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
  if (seconds >= 2 * day) return fmt::format("{:.0f} d", seconds / day);
  return seconds >= hour ? fmt::format("{:.0f} h", seconds / hour)
                         : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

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
  Table table{"`>", {"case", "seconds for a verdict"}};
  double sum = 0;
  for (const auto& [name, seconds] : list.cases) {
    if (list.with_costs) {
      table.add({name, seconds ? fmt::format("{:.1f}", *seconds) : "-"});
    } else {
      section.add(Paragraph{name});
    }
    sum += seconds.value_or(0);
  }
  if (!list.with_costs) return {section};
  section.add(table);
  section.add(Paragraph{fmt::format("A comparison of all takes {:.0f} s or more.", sum),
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
  section.add(Paragraph{fmt::format("{}{}, {}, {} {}", listing.pruned ? "Removed " : "",
                                    counted(listing.items.size(), "item"), format_bytes(bytes),
                                    listing.pruned ? "from" : "in", listing.folder),
                        Paragraph::Kind::note});
  return {section};
}

}  // namespace lockstep::report

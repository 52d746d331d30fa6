#include "report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/conclusion.hpp"
#include "report/network.hpp"
#include "report/ranks.hpp"
#include "report/resources.hpp"
#include "report/table.hpp"

namespace lockstep {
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

std::string list_of(const std::string& heading, const std::vector<Difference>& changes,
                    const Terminal& terminal) {
  if (changes.empty()) return "";
  const auto shown = [](const std::string& value) { return value.empty() ? "(none)" : value; };
  std::string text = "\n" + terminal.paint(heading, Style::bold) + "\n";
  for (const Difference& each : changes) {
    text +=
        fmt::format("  {}: {} -> {}\n", each.name, shown(each.old_value), shown(each.new_value));
  }
  return text;
}

/// Rows that neither count nor stand out are summed up in a line.
std::string stored_section(const Comparison& comparison, const Rows& rows, bool alone,
                           const Terminal& terminal) {
  std::string text =
      terminal.paint(alone ? "Did it get slower?" : "Did the system get slower?", Style::bold);
  if (comparison.source != Source::files) {
    text += fmt::format(" The {} {} today against the stored {}:", alone ? "new" : "old",
                        comparison.source == Source::workers ? "worker" : "command", unit_of(rows));
  }
  text += "\n";
  if (std::ranges::any_of(rows, [](const CaseVerdict* row) {
        return row->gates || row->verdict == Verdict::slower || row->verdict == Verdict::faster;
      })) {
    text += render_cases(comparison, rows, terminal);
  } else {
    const auto [least, most] =
        std::ranges::minmax(rows, {}, [](const CaseVerdict* row) { return row->ratio->estimate; });
    text +=
        fmt::format("  No case stands out from the machine's drift: {} to {} time.\n",
                    format_change(least->ratio->estimate), format_change(most->ratio->estimate));
  }
  if (comparison.stored_role.empty()) return text;
  return text + (comparison.source == Source::files ? "\n  " : "  ") +
         replace_all(comparison.stored_role, ". ", ".\n  ") + "\n";
}

std::string compiled_section(const Comparison& comparison, const Rows& rows,
                             const Terminal& terminal) {
  return "\n" + terminal.paint("Did the GPU kernels get worse?", Style::bold) +
         (comparison.timed ? " What changed in them is a likely cause of any change in time:\n"
                           : " By the compiler's figures:\n") +
         render_kernel_changes(rows, terminal);
}

std::string describe_method(const Comparison& comparison) {
  std::string shape = describe(comparison.new_fingerprint.shape);
  if (comparison.source == Source::files) return shape;
  if (!comparison.timed) return shape + "; nothing was timed";
  return fmt::format("{}; measured for {:.0f} s",
                     comparison.source == Source::commands ? "unmodified programs" : shape,
                     comparison.seconds);
}

std::string live_heading(const Comparison& comparison, const Rows& live, const Terminal& terminal) {
  if (comparison.source == Source::commands) {
    return terminal.paint("Did it get slower?", Style::bold) +
           (comparison.alternated ? " Whole launches, in random order:\n" : " In time slices:\n");
  }
  return terminal.paint("Did the build get slower?", Style::bold) +
         fmt::format(" Both workers live{}:\n", has_own_units(live) ? "" : ", in " + unit_of(live));
}

std::string ranks_section(const Comparison& comparison, const Rows& live) {
  std::vector<const SideSeries*> old_sides;
  for (const CaseVerdict* row : live) old_sides.push_back(&row->old_side);
  std::string text = straggler_lines(old_sides, comparison.old_hosts, " on the old side") +
                     straggler_lines(new_sides(live), comparison.new_hosts, " on the new side");
  if (comparison.memory.old_peak > 0) text += "T" + describe_memory(comparison).substr(1) + "\n";
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string render(const Comparison& comparison, const Terminal& terminal) {
  const auto rows_with = [&](Basis basis) {
    return rows_where(comparison, [&](const CaseVerdict& row) { return row.basis == basis; });
  };
  const Rows live = rows_with(Basis::live);
  const Rows stored = rows_with(Basis::stored);
  const Rows compiled = rows_with(Basis::compiled);

  std::string text = fmt::format("old: {}\nnew: {}\n{}\n{}", comparison.old_name,
                                 comparison.new_name, describe_method(comparison),
                                 transport_line(new_sides(live.empty() ? stored : live)));
  if (!live.empty()) {
    text +=
        "\n" + live_heading(comparison, live, terminal) + render_cases(comparison, live, terminal);
  }
  text += ranks_section(comparison, live) + render_adapters(comparison, Basis::live, terminal);
  if (!compiled.empty()) text += compiled_section(comparison, compiled, terminal);
  text += list_of("What differs between old and new",
                  differences(comparison.old_fingerprint, comparison.new_fingerprint), terminal);
  if (!stored.empty()) text += "\n" + stored_section(comparison, stored, live.empty(), terminal);
  text += render_adapters(comparison, Basis::stored, terminal);
  text += list_of("What has changed in the system since the baseline", comparison.system_changes,
                  terminal);
  text += render_waived(comparison, terminal) + note_lines(comparison.notes);

  return text + verdict_line(overall_verdict(comparison), conclusion(comparison), terminal);
}

}  // namespace lockstep

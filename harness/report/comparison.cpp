#include "report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/cases.hpp"
#include "report/curve.hpp"
#include "report/network.hpp"
#include "report/ranks.hpp"
#include "report/resources.hpp"
#include "report/table.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

template <class Wanted>
Rows rows_where(const Comparison& comparison, const Wanted& wanted) {
  Rows rows;
  for (const CaseVerdict& row : comparison.cases) {
    if (wanted(row)) rows.push_back(&row);
  }
  return rows;
}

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

std::string what_would_settle(const Rows& undecided) {
  double seconds = 0;
  for (const CaseVerdict* row : undecided) {
    if (row->basis == Basis::stored) {
      return "Stored figures cannot settle it through the machine's drift; more time will not "
             "help.";
    }
    if (!row->seconds_to_settle) {
      return fmt::format("{} is too near its threshold, or too noisy, for more time to help.",
                         row->name);
    }
    seconds = std::max(seconds, *row->seconds_to_settle);
  }
  return fmt::format("About {:.0f} s more of --budget should settle it.", std::ceil(seconds));
}

std::string describe_change(const CaseVerdict& row) {
  const std::optional<Gauge>& gauge = row.new_side.workload.gauge;
  const auto figure = [&](const std::optional<double>& cost) {
    return gauge ? format_rate(gauge->figure(cost.value())) : format_rate_of(cost);
  };
  const bool is_time = !gauge || gauge->cost_unit.starts_with('s');
  return fmt::format(
      "{} {} {:.1f}% {}{} ({})", row.name, is_time ? "takes" : "costs",
      100 * std::abs(row.ratio->estimate - 1), row.ratio->estimate > 1 ? "more" : "less",
      is_time ? " time" : "",
      trim(fmt::format("{} to {} {}", figure(row.old_seconds), figure(row.new_seconds),
                       gauge ? gauge->unit : unit_of({&row}))));
}

std::string within_noise(const Rows& undecided) {
  return fmt::format(
      "no slowdown stands out from the noise, but in {} none is ruled out. At worst, {}.\n"
      "  To tell more, give a folder of separate runs for each side, or run them in turns with "
      "lockstep compare --commands.",
      counted(undecided.size(), "case"), describe_change(*undecided.front()));
}

/// Of the kernels that Kokkos Tools timed, the one that adds most. Empty if none is slower.
std::string costliest_kernel(Rows slower) {
  std::erase_if(slower, [](const CaseVerdict* row) { return !row->name.starts_with("kernel/"); });
  if (slower.empty()) return "";
  const auto added = [](const CaseVerdict* row) { return *row->new_seconds - *row->old_seconds; };
  const CaseVerdict* worst = std::ranges::max(slower, {}, added);
  return fmt::format("the kernel {}, which adds {} to each launch.",
                     worst->name.substr(worst->name.find('/') + 1), format_duration(added(worst)));
}

/// By ranges: its worst point alone would say too little.
std::string curve_conclusion(const Curve& curve, const Rows& rows) {
  std::string text = curve.sweep.name + " is " + describe_ranges(curve) + ".";
  for (const std::string& sentence : explain(curve)) text += "\n  " + sentence;
  std::set<std::string_view> points;
  for (const Sweep::Point& point : curve.sweep.points) points.insert(point.name);
  const auto elsewhere = std::ranges::count_if(rows, [&](const CaseVerdict* row) {
    return row->basis != curve.basis || !points.contains(row->name);
  });
  if (elsewhere == 0) return text;
  return text + fmt::format("\n  Also {}: {}.", to_string(rows.front()->verdict),
                            counted(elsewhere, "other case"));
}

std::string timed_conclusion(const Comparison& comparison, const Rows& rows, Verdict verdict) {
  const std::string count = counted(rows.size(), "case");
  switch (verdict) {
    case Verdict::failed:
      return count + " could not be measured; the reasons are above.";
    case Verdict::slower:
    case Verdict::faster: {
      const CaseVerdict& row = verdict == Verdict::slower ? *rows.front() : *rows.back();
      if (const Curve* curve = curve_through(comparison, row)) {
        return curve_conclusion(*curve, rows);
      }
      return describe_change(row) + (rows.size() > 1 ? ", the most of " + count : "") + ".";
    }
    case Verdict::undecided:
      if (comparison.source == Source::files) return within_noise(rows);
      return count + " could not be told. " + what_would_settle(rows);
    case Verdict::same:
      return "a slowdown as large as the threshold is ruled out for " + count + ".";
    case Verdict::new_case:
    case Verdict::skipped:
      break;
  }
  return "no case could be compared.";
}

std::string compiled_conclusion(const Rows& rows, Verdict verdict) {
  const std::string count = counted(rows.size(), "kernel");
  if (verdict == Verdict::same) return "no new spills and no new register cap in " + count + ".";
  if (verdict > Verdict::same) return "no kernel could be compared.";
  const CaseVerdict& row = verdict == Verdict::faster ? *rows.back() : *rows.front();
  return fmt::format("{} {}{}.", row.name, verdict == Verdict::failed ? "is gone" : row.reason,
                     rows.size() > 1 ? " (one of " + count + ")" : "");
}

std::string conclusion_for(const Comparison& comparison, Verdict verdict) {
  const auto deciding = [&](bool compiled) {
    return rows_where(comparison, [&](const CaseVerdict& row) {
      return row.gates && row.verdict == verdict && (row.basis == Basis::compiled) == compiled;
    });
  };
  const Rows cases = deciding(false);
  const Rows kernels = deciding(true);
  if (!comparison.timed) return compiled_conclusion(kernels, verdict) + " Nothing was timed.";

  std::vector<std::string> causes;
  if (!kernels.empty()) causes.push_back(compiled_conclusion(kernels, verdict));
  if (verdict == Verdict::slower) causes.push_back(idle_adapters(comparison));
  if (verdict == Verdict::slower && comparison.source == Source::commands) {
    causes.push_back(costliest_kernel(cases));
  }
  std::erase(causes, "");
  const bool by_memory = verdict <= Verdict::undecided && comparison.memory.verdict == verdict;
  if (!cases.empty() || (causes.empty() && !by_memory)) {
    causes.insert(causes.begin(), timed_conclusion(comparison, cases, verdict));
  }
  std::string text = join(causes, cases.empty() ? "\nAlso, " : "\nLikely cause: ");
  if (by_memory) text += (text.empty() ? "" : "\nAlso, ") + describe_memory(comparison);
  return text;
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
  text += note_lines(comparison.notes);

  return text + verdict_line(overall_verdict(comparison), conclusion(comparison), terminal);
}

std::string conclusion(const Comparison& comparison) {
  return conclusion_for(comparison, overall_verdict(comparison));
}

}  // namespace lockstep

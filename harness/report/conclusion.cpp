#include "report/conclusion.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>
#include <set>

#include "base/benchmark_names.hpp"
#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/causes.hpp"
#include "report/curve.hpp"
#include "report/differences.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

/// A new run starts from nothing, and may meet more noise than this one did.
std::string what_would_settle(const Comparison& comparison, const Rows& undecided) {
  constexpr double allowance = 1.5;
  double seconds = 0;
  for (const Finding* row : undecided) {
    if (row->basis == Basis::stored) {
      return "Stored figures cannot settle it through the machine's drift; more time will not "
             "help.";
    }
    if (!row->reason.empty()) return std::format("{} {}.", row->name, row->reason);
    if (!row->seconds_to_settle) {
      return std::format("{} is too near its threshold, or too noisy, for more time to help.",
                         row->name);
    }
    // One launch of a command measures all its cases.
    seconds = traits_of(comparison.source).runs_cases_together
                  ? std::max(seconds, *row->seconds_to_settle)
                  : seconds + *row->seconds_to_settle;
  }
  const double whole =
      std::max(allowance * (comparison.seconds + seconds), comparison.budget + seconds);
  return std::format("About {:.0f} s more of --budget should settle it: --budget {:.0f}s.",
                     std::ceil(whole - comparison.budget), std::ceil(whole));
}

/// Says what `same` is a claim about. The result is empty where no case needed a long run.
std::vector<std::string> describe_long_runs(const Rows& rows) {
  std::vector<double> seconds;
  for (const Finding* row : rows) {
    if (row->long_run) seconds.push_back(row->long_run->seconds);
  }
  if (seconds.empty()) return {};
  const std::string least = format_duration(std::ranges::min(seconds));
  if (rows.size() == 1) {
    return {std::format("That is in total time, over a long run of {} ({}).",
                        counted(rows.front()->long_run->iterations, "iteration"), least)};
  }
  return {std::format("That is in total time, over a long run of {} or more of each.", least)};
}

Headline same_conclusion(Rows rows) {
  const std::size_t unchanged =
      std::erase_if(rows, [](const Finding* row) { return row->is_unchanged; });
  const std::string proven =
      std::format("{} {} unchanged: both sides run the same code on the same data.",
                  counted(unchanged, "case"), unchanged == 1 ? "is" : "are");
  if (rows.empty()) return {proven};
  Headline headline{
      "a slowdown as large as the threshold is ruled out for " + counted(rows.size(), "case") + ".",
      describe_long_runs(rows)};
  if (unchanged > 0) headline.details.push_back(proven);
  return headline;
}

std::string describe_change(const Finding& row) {
  const std::optional<Unit>& unit = row.new_side.workload.unit;
  const auto figure = [&](const std::optional<double>& cost) {
    return unit ? format_rate(unit->figure(cost.value())) : format_duration(cost.value());
  };
  const std::string rate = main_rate(row, " to ");
  const bool is_time = !unit || unit->cost_unit.starts_with('s');
  return std::format(
      "{} {} {:.1f}% {}{} ({})", row.name, is_time ? "takes" : "costs",
      100 * std::abs(row.ratio->estimate - 1), row.ratio->estimate >= 1 ? "more" : "less",
      (is_time ? " time" : "") + (row.work_unit.empty() ? "" : " for each " + row.work_unit),
      trim(std::format("{} to {} {}", figure(row.old_seconds), figure(row.new_seconds),
                       unit ? unit->name : "")) +
          (rate.empty() ? "" : "; " + rate));
}

std::vector<std::string> likely_slowdowns(Rows rows) {
  std::erase_if(rows, [](const Finding* row) { return !is_likely_slower(*row); });
  if (rows.empty()) return {};
  return {std::format("Likely slower, so this is no pass: {}{}.", describe_change(*rows.front()),
                      rows.size() > 1 ? ", the most of " + counted(rows.size(), "case") : "")};
}

/// Gives a text such as "a, b, c and 4 more".
template <class Range, class Name>
std::string first_names(const Range& all, const Name& name_of) {
  constexpr std::size_t max_named = 3;
  std::vector<std::string> names;
  for (const auto& each : all | std::views::take(max_named))
    names.push_back(std::invoke(name_of, each));
  return join(names, ", ") +
         (all.size() > max_named ? std::format(" and {} more", all.size() - max_named) : "");
}

/// Leads with the case that is least well known, as that one decides whether the run may pass.
Headline undecided_conclusion(const Comparison& comparison, Rows rows) {
  const std::string advice = what_would_settle(comparison, rows);
  Headline headline{counted(rows.size(), "case") + " could not be told. " + advice,
                    likely_slowdowns(rows)};
  // An answer that an earlier release saved has no ceilings.
  std::erase_if(rows, [](const Finding* row) { return !row->ceiling || !row->ratio; });
  if (rows.empty()) return headline;
  if (std::ranges::any_of(rows, [](const Finding* row) { return is_unverified(*row); }))
    std::erase_if(rows, [](const Finding* row) { return !is_unverified(*row); });
  const Finding& worst = *std::ranges::max(rows, {}, [](const Finding* row) {
    return std::pair(row->at_most.value_or(HUGE_VAL), row->ratio.value().estimate);
  });
  headline.what = std::format("{} is {}.", worst.name, describe_bound(worst));
  if (is_unverified(worst) && !worst.at_most && worst.ratio->estimate > 1 + *worst.ceiling)
    headline.details.push_back("So far, " + describe_change(worst) + ".");
  if (rows.size() > 1) {
    headline.details.push_back(std::format("In all, {} are {}.", counted(rows.size(), "case"),
                                           is_unverified(worst) ? "not verified" : "undecided"));
  }
  headline.details.push_back(advice);
  return headline;
}

/// Says what a pass does not cover.
void add_gaps(Headline& headline, const Comparison& comparison) {
  std::vector<std::string>& details = headline.details;
  if (comparison.is_same_commit)
    details.emplace_back("Both sides are the same commit, so no change was gated.");
  if (!comparison.loosened.empty()) {
    details.push_back("This change loosens the gate for " +
                      first_names(comparison.loosened, &GateChange::name) +
                      ". That takes effect once it is merged.");
  }
  if (!comparison.excused.empty())
    details.push_back("Excused: " + first_names(comparison.excused, &GateChange::name) + ".");
  const Rows skipped = rows_where(comparison, [](const Finding& row) {
    return row.gates && row.verdict == Verdict::skipped && row.basis == Basis::live;
  });
  if (!skipped.empty())
    details.push_back("Skipped, and so not gated: " + first_names(skipped, &Finding::name) + ".");
}

/// Looks either way, whether or not it could be established.
std::string what_moved_most(const Comparison& comparison) {
  const Rows rows =
      rows_where(comparison, [](const Finding& row) { return row.gates && row.ratio; });
  const auto [least, most] =
      std::ranges::minmax(rows, {}, [](const Finding* row) { return row->ratio->estimate; });
  std::vector<std::string> parts;
  if (most->ratio->estimate > 1.0005) parts.push_back(describe_change(*most));
  if (least->ratio->estimate < 0.9995) parts.push_back(describe_change(*least));
  return parts.empty() ? "No figure moved." : "What moved most: " + join(parts, "; ") + ".";
}

Headline within_noise(const Comparison& comparison, const Rows& undecided) {
  Headline headline{
      std::format("no slowdown stands out from the noise, but in {} none is ruled out.",
                  counted(undecided.size(), "case")),
      {what_moved_most(comparison),
       "To tell more, give a folder of separate runs for each side, or run them in turns with "
       "lockstep compare --commands."}};
  const Rows unverified = rows_where(comparison, is_unverified);
  if (!unverified.empty()) {
    headline.details.insert(headline.details.begin(),
                            "Not verified, as the noise could hide a slowdown past the ceiling: " +
                                first_names(unverified, &Finding::name) + ".");
  }
  return headline;
}

/// Gives the kernel that adds most, of those that Kokkos Tools timed. The result is empty if none
/// is slower.
std::string costliest_kernel(Rows slower) {
  std::erase_if(slower, [](const Finding* row) { return !row->name.starts_with("kernel/"); });
  if (slower.empty()) return "";
  const auto added = [](const Finding* row) { return *row->new_seconds - *row->old_seconds; };
  const Finding* worst = std::ranges::max(slower, {}, added);
  return std::format("the kernel {}, which adds {} to each launch.",
                     worst->name.substr(worst->name.find('/') + 1), format_duration(added(worst)));
}

/// It goes by ranges: its worst point alone would say too little.
Headline curve_conclusion(Curve curve, const Rows& rows) {
  Headline headline{"", explain(curve)};
  const auto is_other = [&](const SizeRange& range) {
    return range.verdict != rows.front()->verdict;
  };
  if (!curve.crossovers.empty()) {  // Gains and losses in one sentence would hide the verdict.
    Curve rest = curve;
    std::erase_if(rest.ranges, std::not_fn(is_other));
    std::erase_if(curve.ranges, is_other);
    headline.details.insert(headline.details.begin(), "It is " + describe_ranges(rest) + ".");
  }
  headline.what = curve.sweep.name + " is " + describe_ranges(curve) + ".";
  std::set<std::string_view> points;
  for (const Sweep::Point& point : curve.sweep.points) points.insert(point.name);
  const auto elsewhere = std::ranges::count_if(rows, [&](const Finding* row) {
    return row->basis != curve.basis || !points.contains(row->name);
  });
  if (elsewhere == 0) return headline;
  headline.details.push_back(std::format("Also {}: {}.", to_string(rows.front()->verdict),
                                         counted(elsewhere, "other case")));
  return headline;
}

Headline timed_conclusion(const Comparison& comparison, const Rows& rows, Verdict verdict) {
  const std::string count = counted(rows.size(), "case");
  switch (verdict) {
    case Verdict::failed:
      return {count + " could not be measured.",
              {rows.front()->name + ": " +
               rows.front()->reason.substr(0, rows.front()->reason.find('\n'))}};
    case Verdict::slower:
    case Verdict::faster: {
      const Finding& row = verdict == Verdict::slower ? *rows.front() : *rows.back();
      if (const Curve* curve = curve_through(comparison, row)) {
        return curve_conclusion(*curve, rows);
      }
      // A case may have a second row, against its stored figure.
      const auto alike = std::ranges::count(rows, row.basis, &Finding::basis);
      return {describe_change(row) + (alike > 1 ? ", the most of " + counted(alike, "case") : "") +
              "."};
    }
    case Verdict::undecided:
      if (!traits_of(comparison.source).is_measured_here && !has_row(comparison, is_likely_slower))
        return within_noise(comparison, rows);
      return undecided_conclusion(comparison, rows);
    case Verdict::same:
      return same_conclusion(rows);
    case Verdict::new_case:
      if (comparison.against.empty()) break;
      return {"the old side has no case to compare with. " + count +
              " will be gated once this is merged."};
    case Verdict::skipped:
      break;
  }
  return {"no case could be compared."};
}

std::string compiled_conclusion(const Rows& rows, Verdict verdict) {
  const std::string count = counted(rows.size(), "kernel");
  if (verdict == Verdict::same) return "no new spills and no new register cap in " + count + ".";
  if (verdict > Verdict::same) return "no kernel could be compared.";
  const Finding& row = verdict == Verdict::faster ? *rows.back() : *rows.front();
  return std::format("{} {}{}.", row.name, verdict == Verdict::failed ? "is gone" : row.reason,
                     rows.size() > 1 ? " (one of " + count + ")" : "");
}

Rows deciding(const Comparison& comparison, bool compiled) {
  const Verdict verdict = overall_verdict(comparison);
  return rows_where(comparison, [&](const Finding& row) {
    return row.gates && row.verdict == verdict && (row.basis == Basis::compiled) == compiled;
  });
}

/// Says what was found beside the times, and is as bad as the verdict.
std::vector<std::string> other_findings(const Comparison& comparison, const Rows& cases) {
  const Verdict verdict = overall_verdict(comparison);
  std::vector<std::string> found;
  if (const Rows kernels = deciding(comparison, true); !kernels.empty()) {
    found.push_back(compiled_conclusion(kernels, verdict));
  }
  if (verdict == Verdict::slower) found.push_back(idle_adapters(comparison));
  if (verdict == Verdict::slower && traits_of(comparison.source).runs_cases_together) {
    found.push_back(costliest_kernel(cases));
  }
  std::erase(found, "");
  return found;
}

/// Of the rows that have a profile, it gives the first that the verdict is about, or else the first
/// with a cause.
const Finding* explained_row(const Comparison& comparison) {
  const Verdict verdict = overall_verdict(comparison);
  Rows rows = rows_where(comparison,
                         [](const Finding& row) { return row.explanation.profile.has_value(); });
  if (verdict == Verdict::faster) std::ranges::reverse(rows);
  if (rows.empty()) return nullptr;
  return std::ranges::max(rows, {}, [&](const Finding* row) {
    return std::pair(has_moved(verdict) && row->verdict == verdict,
                     !has_moved(verdict) && !row->explanation.causes.empty());
  });
}

/// Where placement could not be varied, and is all that is seen to differ, that comes first.
void lead_with_placement(Headline& headline, const Finding* row) {
  if (row == nullptr || row->explanation.causes.empty()) return;
  const Cause& cause = row->explanation.causes.front();
  if (cause.kind != "moved" || cause.cost_share < 0.5) return;
  headline.details.insert(
      headline.details.begin(),
      {headline.what,
       "Timing each side over 8 placements, as docs/placement.md describes, would "
       "tell this from a change in the work or its data."});
  headline.what = std::format("the code that is {} in {} is identical, and has only moved.",
                              row->ratio.value().estimate > 1 ? "slower" : "faster", row->name);
}

void add_lack_of_cause(Headline& headline, const Finding* row) {
  if (row == nullptr || !row->explanation.causes.empty()) return;
  headline.details.push_back(without_cause(row->explanation));
  if (own_iterations(row->name))
    headline.details.emplace_back(
        "The profile leaves out its first run, which may hold the change.");
}

/// Gives it with only the causes that were measured.
Headline measured_headline(const Comparison& comparison) {
  const Verdict verdict = overall_verdict(comparison);
  const Rows cases = deciding(comparison, false);
  std::vector<std::string> others = other_findings(comparison, cases);
  const bool by_memory = verdict <= Verdict::undecided && comparison.memory.has_verdict(verdict);
  Headline headline;
  if (!comparison.timed) {
    headline.what =
        compiled_conclusion(deciding(comparison, true), verdict) + " Nothing was timed.";
  } else if (!cases.empty() || (others.empty() && !by_memory)) {
    headline = timed_conclusion(comparison, cases, verdict);
    headline.causes = profiled_causes(comparison);
    if (verdict != Verdict::same &&
        (headline.causes.empty() || !traits_of(comparison.source).runs_cases_together))
      headline.causes.append_range(others);
    add_lack_of_cause(headline, explained_row(comparison));
    if (has_moved(verdict)) lead_with_placement(headline, explained_row(comparison));
    if (by_memory) headline.details.push_back("Also, " + describe_memory(comparison));
  } else {
    if (by_memory) others.push_back(describe_memory(comparison));
    headline.what = others.front();
    for (const std::string& other : others | std::views::drop(1))
      headline.details.push_back("Also, " + other);
  }
  if (const std::string waived = counted(comparison.waived.size(), "case");
      !comparison.waived.empty() && verdict == Verdict::same) {
    headline = {"nothing is slower, but for " + waived + " with a waiver."};
  } else if (!comparison.waived.empty()) {
    headline.details.push_back("Waived: " + waived + ".");
  }
  add_gaps(headline, comparison);
  return headline;
}

/// The result is empty unless one phase has most of what the row gained.
std::string costliest_phase(const Finding& row) {
  if (!row.ratio || row.new_phases.size() < 2) return "";
  const double whole = row.new_seconds.value() - row.old_seconds.value();
  for (const auto& [name, seconds] : row.new_phases) {
    const double added = seconds - (row.old_phases.contains(name) ? row.old_phases.at(name) : 0);
    if (added / whole > 0.5) {
      return std::format("the phase '{}', which has {:.0f}% of the change.", name,
                         100 * std::min(1.0, added / whole));
    }
  }
  return "";
}

}  // namespace

std::vector<std::string> profiled_causes(const Comparison& comparison) {
  const Finding* row = explained_row(comparison);
  if (row == nullptr) return {};
  std::vector<std::string> causes = cause_sentences(row->explanation);
  const bool is_named = has_moved(row->verdict) && curve_through(comparison, *row) == nullptr;
  if (!causes.empty() && !is_named) causes.front() = "in " + row->name + ", " + causes.front();
  return causes;
}

std::string conclusion(const Comparison& comparison) {
  const Headline headline = measured_headline(comparison);
  std::string text = headline.what;
  for (const std::string& detail : headline.details) text += "\n  " + detail;
  for (const std::string& cause : headline.causes)
    text += (&cause == &headline.causes.front() ? "\nLikely cause: " : "\nAnd: ") + cause;
  return text;
}

Headline headline_of(const Comparison& comparison) {
  Headline headline = measured_headline(comparison);
  const Verdict verdict = overall_verdict(comparison);
  if (verdict != Verdict::slower && verdict != Verdict::faster) return headline;

  const Rows cases = deciding(comparison, false);
  const bool is_system =
      !cases.empty() && cases.front()->basis == Basis::stored && !comparison.system_changes.empty();
  const std::string changes = describe_differences(
      is_system ? comparison.system_changes
                : differences(comparison.old_side.fingerprint, comparison.new_side.fingerprint));
  if (!changes.empty() && profiled_causes(comparison).empty()) {
    headline.causes.push_back(changes + ".");
  } else if (!changes.empty()) {
    headline.details.push_back("Between the sides, " + changes + ".");
  }
  const Rows kernels = deciding(comparison, true);
  if (!comparison.timed && !kernels.empty() &&
      !kernels.front()->new_kernel->cap_imposed_by.empty()) {
    headline.causes.push_back(
        kernels.front()->new_kernel->cap_imposed_by +
        ", imposed from outside the kernel, as by Kokkos or a compiler flag.");
  }
  if (!cases.empty() && cases.front()->explanation.causes.empty())
    headline.causes.push_back(costliest_phase(*cases.front()));
  std::erase(headline.causes, "");
  if (headline.causes.empty() && traits_of(comparison.source).tells_its_build) {
    headline.causes.emplace_back(
        !cases.empty() && cases.front()->basis == Basis::stored
            ? "the code or the machine's state, as no recorded version or setting differs."
            : "a change in the code or its headers, as no recorded version or setting differs.");
  }
  return headline;
}

}  // namespace lockstep::report

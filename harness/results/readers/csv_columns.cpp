#include "results/readers/csv_columns.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "results/readers/lines.hpp"
#include "results/readers/units.hpp"

namespace lockstep::readers {
namespace {

bool is_among(const std::string& word, std::string_view list) {
  return !word.empty() && contains(list, " " + word + " ");
}

bool has_word_among(const std::string& slug, std::string_view list) {
  return std::ranges::any_of(split(slug, '-'),
                             [&](const std::string& word) { return is_among(word, list); });
}

/// What tells repeats apart, or describes them.
bool is_bookkeeping(const std::string& slug) {
  return slug.empty() ||
         is_among(slug,
                  " run run-id rep reps repeat repetition repetitions trial sample iteration "
                  "iterations iter iters date timestamp time-stamp host hostname commit job job-id "
                  "unit units note notes comment comments status ") ||
         has_word_among(slug, " stddev stdev std sd error err variance cv ");
}

/// "time (ms)", "latency [us]", "time_ms", "steps_per_second", "MB/s"
std::optional<Unit> unit_in(const std::string& heading) {
  if (const std::size_t open = heading.find_last_of("(["); open != std::string::npos) {
    return unit_for(trim(heading.substr(open + 1, heading.find_first_of(")]", open) - open - 1)));
  }
  const std::vector<std::string> words = split(replace_all(heading, "_", " "), ' ');
  const auto last = [&](std::size_t count) {
    return join(
        {words.end() - static_cast<std::ptrdiff_t>(std::min(count, words.size())), words.end()},
        " ");
  };
  // Alone, these are more often a size or a statistic than a unit.
  if (is_among(lower_case(heading), " s h min day ") || lower_case(last(1)) == "min") return {};
  const bool has_per = words.size() > 1 && lower_case(words[words.size() - 2]) == "per";
  if (has_per) return unit_for(replace_all(last(3), " ", "_"));
  const bool of_bytes = words.size() > 1 && last(1) == "s" && lower_case(last(2)).ends_with("b s");
  return unit_for(of_bytes ? replace_all(last(2), " ", "/") : last(1));
}

std::optional<bool> direction_in(const std::string& slug) {
  if (has_word_among(slug, " time runtime walltime latency duration elapsed ")) return false;
  if (has_word_among(slug, " bandwidth bw throughput rate speed ")) return true;
  return std::nullopt;
}

std::optional<Unit> implied_unit(const std::string& slug, const FigureHints& hints) {
  if (auto unit = unit_for(hints.unit, hints)) return unit;
  const std::optional<bool> direction = direction_in(slug);
  return direction ? std::optional(plain_unit(hints.unit, *direction)) : std::nullopt;
}

}  // namespace

Columns::Columns(const std::vector<std::string>& headings, const FigureHints& hints) {
  for (const std::string& heading : headings) slugs.push_back(to_slug(heading));
  unit_column = find("unit") ? find("unit") : find("units");
  const bool hinted = !hints.unit.empty() || hints.more_is_better;

  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (is_bookkeeping(slugs[i])) continue;
    const bool is_figure =
        direction_in(slugs[i]) ||
        is_among(slugs[i], " value result figure score mean median average avg ");
    std::optional<Unit> unit = unit_in(headings[i]);
    if (!unit && is_figure && !unit_column) unit = implied_unit(slugs[i], hints);
    if (unit || (is_figure && unit_column)) measures.push_back({i, slugs[i], unit});
  }
  // The least and the most of a figure are not figures of their own.
  const auto is_extreme = [](const Measure& each) {
    return has_word_among(each.metric, " min max ");
  };
  if (!std::ranges::all_of(measures, is_extreme)) std::erase_if(measures, is_extreme);
  if (const auto unit = unit_for(hints.unit, hints); hinted && measures.empty() && unit) {
    measures.push_back({headings.size() - 1, slugs.back(), unit});
  }

  for (std::size_t i = 0; i < headings.size() && !measures.empty(); ++i) {
    const bool is_figure = std::ranges::count(measures, i, &Measure::column) > 0 ||
                           has_word_among(slugs[i], " min max user system ");
    if (!is_figure && !is_bookkeeping(slugs[i])) keys.push_back(i);
  }
}

std::optional<std::size_t> Columns::find(const std::string& slug) const {
  const auto found = std::ranges::find(slugs, slug);
  if (found == slugs.end()) return std::nullopt;
  return static_cast<std::size_t>(found - slugs.begin());
}

}  // namespace lockstep::readers

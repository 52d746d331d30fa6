#include "formats/csv_headings.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

bool has_word_among(const std::string& slug, std::string_view list) {
  return std::ranges::any_of(split(slug, '-'),
                             [&](const std::string& word) { return is_among(word, list); });
}

bool is_bookkeeping(const std::string& slug) {
  return slug.empty() ||
         is_among(slug,
                  " run run-id rep reps repeat repetition repetitions trial sample iteration "
                  "iterations iter iters date datetime "
                  "timestamp time-stamp start-time end-time host hostname commit sha job job-id "
                  "jobid unit units note notes comment comments status ") ||
         has_word_among(slug, " stddev stdev std sd error err variance cv noise ");
}

bool is_parameter(const std::string& slug) {
  return is_among(slug,
                  " size bytes n m k np ranks nodes threads atoms cores cpus gpus procs processes "
                  "tasks elements length block blocks grid ") ||
         slug.starts_with("parameter-") || slug.starts_with("time-step") ||
         slug.ends_with("-size") ||
         (has_word_among(slug, " dt timestep timeout interval limit simulated ") &&
          !has_word_among(slug, " per time "));
}

bool is_share(const std::string& heading, const std::string& slug) {
  return contains(heading, "%") ||
         has_word_among(slug,
                        " percent percentage pct fraction frac share ratio speedup efficiency "
                        "utilization relative saved ");
}

/// More of these is no gain, though they come by the second.
bool counts_mishaps(const std::string& slug) {
  return has_word_among(slug,
                        " miss misses fault faults errors failure failures drop drops dropped loss "
                        "retries retransmits stalls switches ");
}

bool is_count(const std::string& slug) {
  return counts_mishaps(slug) ||
         has_word_among(slug,
                        " samples calls instances launches iterations iters hit hits cycles "
                        "instructions residual checksum energy memory rss user system ");
}

/// "time (ms)", "latency [us]", "time_ms", "steps_per_second", "MB/s"
std::string unit_name_in(const std::string& heading) {
  if (const std::size_t open = heading.find_last_of("(["); open != std::string::npos) {
    return trim(heading.substr(open + 1, heading.find_first_of(")]", open) - open - 1));
  }
  const std::vector<std::string> words = split(replace_all(heading, "_", " "), ' ');
  const auto last = [&](std::size_t count) {
    return join(
        {words.end() - static_cast<std::ptrdiff_t>(std::min(count, words.size())), words.end()},
        " ");
  };
  // Alone, these are more often a size or a statistic than a unit.
  if (is_among(lower_case(heading), " s h min day ") || lower_case(last(1)) == "min") return "";
  const bool has_per = words.size() > 1 && lower_case(words[words.size() - 2]) == "per";
  if (has_per) return replace_all(last(3), " ", "_");
  const bool of_bytes = words.size() > 1 && last(1) == "s" && lower_case(last(2)).ends_with("b s");
  return of_bytes ? replace_all(last(2), " ", "/") : last(1);
}

/// Whether more is better.
std::optional<bool> direction_in(const std::string& slug) {
  const bool less =
      has_word_among(slug, " time runtime walltime wallclock latency duration elapsed ");
  const bool more = has_word_among(slug, " bandwidth bw throughput ") ||
                    is_among(slug,
                             " rate speed message-rate msg-rate data-rate transfer-rate flop-rate "
                             "update-rate frame-rate ");
  return less == more ? std::nullopt : std::optional(more);
}

}  // namespace

Heading::Heading(const std::string& text, const FigureHints& hints)
    : slug(to_slug(text)), is_extreme(has_word_among(slug, " min max ")) {
  const std::string unit_name = unit_name_in(text);
  const std::optional<Unit> named = unit_for(unit_name);
  const std::optional<bool> direction = direction_in(slug);
  const bool contradicts = named && direction && named->more_is_better != *direction;
  if (is_share(text, slug) || contradicts ||
      (counts_mishaps(slug) && (!named || named->more_is_better))) {
    role = Role::measurement;
    return;
  }
  if (is_bookkeeping(slug)) {
    role = Role::bookkeeping;
  } else if (is_parameter(slug)) {
    role = Role::parameter;
  } else if (named || direction ||
             is_among(slug, " value result figure score mean median average avg ")) {
    role = Role::figure;
    unit = named ? named : unit_for(hints.unit, hints);
    if (!unit && direction)
      unit = plain_unit(text.ends_with(')') || text.ends_with(']') ? unit_name : hints.unit,
                        *direction);
  } else if (is_count(slug) || is_extreme || has_word_among(slug, " rate ")) {
    role = Role::measurement;
  }
}

}  // namespace lockstep::readers

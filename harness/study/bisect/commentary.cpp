#include "study/bisect/commentary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/process/progress.hpp"
#include "base/text.hpp"

#include "stats/trimmed.hpp"

namespace lockstep {
namespace {

std::string rough_duration(double seconds) {
  constexpr double minute = 60;
  return seconds < 1.5 * minute ? fmt::format("{:.0f} s", std::ceil(seconds))
                                : fmt::format("{:.0f} minutes", seconds / minute);
}

}  // namespace

void Commentary::tell_answer(const Query& query, const std::vector<CaseChange>& changes) const {
  if (changes.empty()) return;
  const CaseChange& worst = changes.front();
  const std::optional<CostRatio> ratio = cost_ratio_of(worst, bisection_);
  const auto moved = std::ranges::count(changes, Verdict::slower, &CaseChange::verdict);
  const std::string word(to_string(plain_verdict(worst.verdict, bisection_)));
  announce(fmt::format(
      "  {} to {}: {} {}{}", short_name(query.from), short_name(query.to), worst.name,
      ratio ? format_change(ratio) + " time" : word,
      query.purpose == Query::Purpose::half
          ? ""
          : fmt::format("; {} of {} moved", moved,
                        counted(changes.size(), bisection_.timed ? "case" : "kernel"))));
}

void Commentary::tell_range(const std::string& case_name, std::size_t suspects) {
  const Clock::time_point now = Clock::now();
  if (last_halving_ && suspects < last_suspects_)
    halving_seconds_.push_back(Seconds(now - *last_halving_).count());
  last_halving_ = now;
  last_suspects_ = suspects;
  const auto steps = std::bit_width(suspects - 1);
  // The last step is followed by its confirmation.
  const std::string time = halving_seconds_.empty()
                               ? ""
                               : ", about " + rough_duration(static_cast<double>(steps + 1) *
                                                             stats::median(halving_seconds_));
  announce(fmt::format("{} left for {}: {}{}", counted(suspects, bisection_.noun), case_name,
                       counted(steps, "more step"), time));
}

void Commentary::tell_culprit(const Culprit& finding) const {
  std::vector<std::string> titles;
  titles.reserve(finding.suspects.size());
  for (const Suspect& suspect : finding.suspects)
    titles.push_back(trim(short_name(suspect.id) + " " + suspect.subject));
  const CaseChange& change = finding.changes.front();
  announce(fmt::format("culprit for {}: {}",
                       trim(change.name + " " + format_change(cost_ratio_of(change, bisection_))),
                       join(titles, ", or ")));
}

}  // namespace lockstep

#include "study/bisect/case_search.hpp"

#include <algorithm>
#include <cmath>

#include "study/bisect/search.hpp"

namespace lockstep::search {
namespace {

using Purpose = Query::Purpose;
using Kind = Culprit::Kind;

/// Beside a large change, far smaller ones are mostly code layout, and each would cost many builds.
constexpr double min_share = 0.05;

/// This says how far to step inwards from a broken end of a branch before giving the branch up.
constexpr std::size_t max_broken_at_end = 4;

}  // namespace

CaseSearch::CaseSearch(const SearchRoutes& paths, ComparisonCache& cache, Bisection& bisection,
                       const std::vector<std::string>& moved, const CaseChange& total)
    : paths_(paths),
      cache_(cache),
      bisection_(bisection),
      moved_(moved),
      total_(total),
      min_jump_(std::max({total.threshold, min_share * total.size, cache.resolution()})) {}

Culprit led_by_largest(Culprit finding) {
  if (finding.kind != Kind::jump) return finding;
  const auto largest = std::ranges::max_element(finding.changes, {}, [](const CaseChange& change) {
    return change.verdict == Verdict::slower ? change.low : -HUGE_VAL;
  });
  if (largest->low > finding.changes.front().high)
    std::rotate(finding.changes.begin(), largest, largest + 1);
  return finding;
}

bool CaseSearch::is_explained() const {
  double size = 0;
  double high = 0;
  for (const Culprit& finding : bisection_.findings) {
    const auto change = std::ranges::find(finding.changes, total_.name, &CaseChange::name);
    const bool led_there = change == finding.changes.begin();
    if (change == finding.changes.end() || (!led_there && change->verdict != Verdict::slower))
      continue;
    size += change->size;
    high += change->high;
  }
  return size > 0 && (total_.size - size < min_jump_ || total_.low < high);
}

double CaseSearch::explore(const RevisionList& line, const std::string& merge) {
  const std::optional<Range> range = usable_part(line);
  if (!range) return 0;
  const bool whole = &line == &paths_.routes.back();
  const CaseChange change =
      whole
          ? total_
          : cache_.ask({Purpose::ends, range->front().id, range->back().id, {total_.name}}).front();
  if (change.verdict != Verdict::slower) return 0;

  Walk walk{merge, {}};
  narrow(*range, change.size, walk);
  std::ranges::sort(walk.parts, {}, [](const Segment& part) { return part.range.data(); });
  double found = 0;
  for (auto first = walk.parts.begin(); first != walk.parts.end();) {
    const auto jump = std::ranges::find_if(first, walk.parts.end(), &Segment::found);
    found += weigh_remainder({first, jump}, merge);
    if (jump == walk.parts.end()) break;
    found += jump->change.size;
    first = jump + 1;
  }
  return found;
}

std::optional<CaseSearch::Range> CaseSearch::usable_part(const RevisionList& line) {
  Range range = line;
  while (range.size() > 1 && line.size() - range.size() <= max_broken_at_end) {
    const auto first = cache_.problem_with(range.front().id);
    const auto last = cache_.problem_with(range.back().id);
    if (!first || !last) {
      for (const Revision& end : {range.front(), range.back()}) bisection_.wanted.push_back(end.id);
      want_unbuilt(range);
      break;
    }
    if (first->empty() && last->empty()) return range;
    range = first->empty() ? range.first(range.size() - 1) : range.subspan(1);
  }
  return std::nullopt;
}

bool CaseSearch::narrow(Range range, double size, Walk& walk) {
  // A jump near the threshold must not be lost because one reading of it falls just short.
  const double boundary = std::clamp(size * 2 / 3, min_jump_ * 2 / 3, min_jump_);
  if (range.size() > 2) cache_.comparer().tell_range(range.size() - 1);
  auto halves = halve(range, boundary);
  if (!halves) return confirm(range, walk);

  std::ranges::sort(*halves, {}, [](const Segment& half) { return -half.change.size; });
  bool found = false;
  for (const Segment& half : *halves) {
    const bool may_hold_it = half.change.high >= boundary && !found;
    if (half.change.size >= boundary || may_hold_it) {
      found = narrow(half.range, half.change.size, walk) || found;
    } else {
      walk.parts.push_back(half);
    }
  }
  return found;
}

std::optional<std::array<CaseSearch::Segment, 2>> CaseSearch::halve(Range range, double boundary) {
  const std::string& low = range.front().id;
  const std::string& high = range.back().id;
  const std::string key = low + " " + high + " " + total_.name;
  std::vector<std::size_t> places = places_to_cut(0, range.size() - 1);
  std::ranges::stable_partition(places, [&, earlier = cache_.middle_of(key)](std::size_t place) {
    return range[place].id == earlier;
  });

  for (const std::size_t place : places) {
    const std::string& middle = range[place].id;
    if (failures_.contains(middle) || cache_.problem_with(middle) != "") continue;
    cache_.note_middle(key, middle);
    // Both halves are measured, so that two jumps show as two, and one bad reading cannot mislead.
    std::array<Segment, 2> halves = {{{range.first(place + 1), {}}, {range.subspan(place), {}}}};
    const auto measured = [&](Segment& half) {
      const Query query{
          Purpose::half, half.range.front().id, half.range.back().id, {total_.name}, boundary};
      half.change = cache_.ask(query, {low, high}).front();
      if (!half.change.is_measured()) failures_[middle] = "does not run: " + half.change.reason;
      return half.change.is_measured();
    };
    if (measured(halves[0]) && measured(halves[1])) return halves;
  }
  return std::nullopt;
}

bool CaseSearch::confirm(Range range, Walk& walk) {
  const std::vector<CaseChange> changes = ask(Purpose::confirmation, range);
  const CaseChange& change = changes.front();
  const bool found = change.verdict <= Verdict::undecided;
  walk.parts.push_back({range, change, found});
  if (!found) return false;

  if (want_unbuilt(range)) {
    report(Kind::unbuilt, range, changes, walk.merge);
  } else if (change.verdict != Verdict::slower) {
    report(Kind::unconfirmed, range, changes, walk.merge);
  } else if (range.size() > 2 || !lies_in_branches(range, change.size)) {
    report(Kind::jump, range, changes, walk.merge);
  }
  return true;
}

/// A merge is itself to blame if its branches are not: two changes may only be slow together.
bool CaseSearch::lies_in_branches(Range jump, double size) {
  double found = 0;
  const std::size_t known = bisection_.findings.size();
  for (const RevisionList& branch : paths_.branches(jump.front(), jump.back())) {
    found += explore(branch, jump.back().id);
  }
  const auto inside = std::span(bisection_.findings).subspan(known);
  const bool only_doubts =
      !inside.empty() &&
      std::ranges::count(inside, Kind::unconfirmed, &Culprit::kind) == std::ssize(inside);
  return found > size / 2 && !only_doubts;
}

/// `parts` lie side by side, and none holds a jump.
double CaseSearch::weigh_remainder(std::span<const Segment> parts, const std::string& merge) {
  double sum = 0;
  for (const Segment& part : parts) sum += part.change.size;
  if (sum < min_jump_ * 2 / 3) return 0;

  const auto is_flat = [&](const Segment& part) { return part.change.size < min_jump_ / 8; };
  while (parts.size() > 1 && is_flat(parts.front())) parts = parts.subspan(1);
  while (parts.size() > 1 && is_flat(parts.back())) parts = parts.first(parts.size() - 1);
  const Range range(parts.front().range.data(), &parts.back().range.back() + 1);
  const std::vector<CaseChange> changes = ask(Purpose::remainder, range);
  if (changes.front().verdict != Verdict::slower || changes.front().size < min_jump_) return 0;

  const bool jumps_ruled_out =
      range.size() > 2 &&
      std::ranges::all_of(parts, [&](const Segment& part) { return part.change.high < min_jump_; });
  report(jumps_ruled_out ? Kind::creep : Kind::unconfirmed, range, changes, merge);
  return changes.front().size;
}

void CaseSearch::report(Kind kind, Range range, std::vector<CaseChange> changes,
                        const std::string& merge) {
  Culprit finding{kind, range.front().id, range.back().id, {}, std::move(changes), min_jump_,
                  merge};
  for (const Revision& revision : range.subspan(1)) {
    Suspect& suspect = finding.suspects.emplace_back(Suspect{revision.change, revision.undone});
    if (kind != Kind::jump) continue;
    suspect.problem = failures_.contains(revision.id)
                          ? failures_.at(revision.id)
                          : cache_.problem_with(revision.id).value_or("");
  }
  const auto same = std::ranges::find_if(bisection_.findings, [&](const Culprit& other) {
    return other.from == finding.from && other.to == finding.to;
  });
  const bool is_news = same == bisection_.findings.end() || same->kind == Kind::unconfirmed;
  if (kind == Kind::jump && is_news) cache_.comparer().tell_culprit(led_by_largest(finding));
  if (same == bisection_.findings.end()) {
    bisection_.findings.push_back(std::move(finding));
  } else if (same->kind == Kind::unconfirmed) {
    *same = std::move(finding);
  }
}

/// It is only for a range whose revisions are all broken or cannot be built, so that it builds
/// none.
bool CaseSearch::want_unbuilt(Range range) {
  bool any = false;
  for (const std::size_t place : coarse_to_fine(0, range.size() - 1)) {
    const std::string& id = range[place].id;
    if (cache_.problem_with(id)) continue;
    any = true;
    if (!std::ranges::contains(bisection_.wanted, id)) bisection_.wanted.push_back(id);
  }
  return any;
}

/// Asks of all the cases that moved, with this one first.
std::vector<CaseChange> CaseSearch::ask(Purpose purpose, Range range) {
  std::vector<CaseChange> changes =
      cache_.ask({purpose, range.front().id, range.back().id, moved_});
  std::ranges::stable_partition(
      changes, [&](const CaseChange& change) { return change.name == total_.name; });
  return changes;
}

}  // namespace lockstep::search

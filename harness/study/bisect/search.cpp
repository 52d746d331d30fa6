#include "study/bisect/search.hpp"

#include <algorithm>
#include <utility>

#include "study/bisect/case_search.hpp"

namespace lockstep::search {
namespace {

void require_usable(ComparisonCache& cache, const std::string& which, const Revision& end) {
  const std::string problem = cache.problem_with_end(end.id).value_or(
      "is not in the cache, and --no-build is set\n"
      "Run the same command with --build-only where there are compilers.");
  if (problem.empty()) return;
  throw Error(ExitCode::failed, "the " + which + " end, " + short_name(end.id) + ", " + problem);
}

Verdict verdict_of(const Bisection& bisection) {
  const bool confirmed = std::ranges::any_of(bisection.findings, [](const Culprit& finding) {
    return finding.kind == Culprit::Kind::jump || finding.kind == Culprit::Kind::creep;
  });
  return confirmed && bisection.wanted.empty() ? Verdict::slower : Verdict::undecided;
}

}  // namespace

std::vector<std::size_t> coarse_to_fine(std::size_t low, std::size_t high) {
  std::vector<std::size_t> places;
  std::vector<std::pair<std::size_t, std::size_t>> ranges = {{low, high}};
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto [begin, end] = ranges[i];
    if (end - begin < 2) continue;
    const std::size_t middle = places.emplace_back((begin + end) / 2);
    ranges.insert(ranges.end(), {{begin, middle}, {middle, end}});
  }
  return places;
}

std::vector<std::size_t> places_to_cut(std::size_t low, std::size_t high) {
  std::vector<std::size_t> all = coarse_to_fine(low, high);
  if (all.empty()) return all;
  const std::size_t middle = all.front();
  std::vector<std::size_t> places = {middle};
  bool upwards = true;
  for (std::size_t distance = 2; distance < middle - low; distance *= 2, upwards = !upwards) {
    places.push_back(upwards ? middle + distance : middle - distance);
  }
  std::erase_if(all, [&](std::size_t place) { return std::ranges::contains(places, place); });
  places.append_range(all);
  return places;
}

void find_culprits(const SearchRoutes& paths, ComparisonCache& cache, Bisection& bisection) {
  const RevisionList& whole = paths.routes.back();
  require_usable(cache, "good", whole.front());
  require_usable(cache, "bad", whole.back());
  bisection.ends = cache.ask({Query::Purpose::ends, whole.front().id, whole.back().id, {}});

  std::vector<std::string> moved;
  Verdict worst = Verdict::skipped;
  for (const CaseChange& change : bisection.ends) {
    if (change.verdict == Verdict::slower) moved.push_back(change.name);
    worst = std::min(worst, change.verdict);
  }
  if (moved.empty()) {
    bisection.verdict = worst == Verdict::faster ? Verdict::same : worst;
    return;
  }

  for (const CaseChange& total : bisection.ends) {
    if (total.verdict != Verdict::slower) continue;
    cache.comparer().follow(total.name);
    CaseSearch case_search(paths, cache, bisection, moved, total);
    for (const RevisionList& route : paths.routes) {
      if (case_search.is_explained()) break;
      case_search.explore(route);
    }
  }
  for (Culprit& finding : bisection.findings) finding = led_by_largest(std::move(finding));
  bisection.verdict = verdict_of(bisection);
}

}  // namespace lockstep::search

#include "study/bisect/search.hpp"

#include <algorithm>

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

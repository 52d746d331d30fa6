#include "search/search.hpp"

#include <algorithm>

#include "search/pursuit.hpp"

namespace lockstep::search {
namespace {

void require_usable(Notebook& notebook, const std::string& which, const Stop& end) {
  const std::string trouble = notebook.trouble_with_end(end.id).value_or(
      "is not in the cache, and --no-build is set\n"
      "Run the same command with --build-only where there are compilers.");
  if (trouble.empty()) return;
  throw Error(ExitCode::failed, "the " + which + " end, " + short_name(end.id) + ", " + trouble);
}

Verdict verdict_of(const Bisection& bisection) {
  const bool confirmed = std::ranges::any_of(bisection.findings, [](const Finding& finding) {
    return finding.kind == Finding::Kind::step || finding.kind == Finding::Kind::creep;
  });
  return confirmed && bisection.wanted.empty() ? Verdict::slower : Verdict::undecided;
}

}  // namespace

void find_culprits(const Course& course, Notebook& notebook, Bisection& bisection) {
  const Line& whole = course.routes.back();
  require_usable(notebook, "good", whole.front());
  require_usable(notebook, "bad", whole.back());
  bisection.ends = notebook.ask({Question::Purpose::ends, whole.front().id, whole.back().id, {}});

  std::vector<std::string> moved;
  Verdict worst = Verdict::skipped;
  for (const Shift& shift : bisection.ends) {
    if (shift.verdict == Verdict::slower) moved.push_back(shift.name);
    worst = std::min(worst, shift.verdict);
  }
  if (moved.empty()) {
    bisection.verdict = worst == Verdict::faster ? Verdict::same : worst;
    return;
  }

  for (const Shift& total : bisection.ends) {
    if (total.verdict != Verdict::slower) continue;
    Pursuit pursuit(course, notebook, bisection, moved, total);
    for (const Line& route : course.routes) {
      if (pursuit.is_explained()) break;
      pursuit.explore(route);
    }
  }
  bisection.verdict = verdict_of(bisection);
}

}  // namespace lockstep::search

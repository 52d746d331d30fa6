#include "study/bisect/bisection.hpp"

#include <algorithm>
#include <set>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "store/bisect_state.hpp"
#include "study/bisect/live_comparer.hpp"
#include "study/bisect/search.hpp"
#include "study/bisect/solo_run_comparer.hpp"

namespace lockstep {
namespace {

std::string identity_of(const SearchSpace& space, const BisectRequest& request) {
  return digest(space.identity + request.identity);
}

constexpr const char* skipped_by_user = "was skipped";

/// They may have been the machine's, so each run tries again.
void forget_failures(BisectState& state) {
  std::erase_if(state.problems, [](const auto& revision) {
    return !revision.second.empty() && revision.second != skipped_by_user;
  });
  std::erase_if(state.readings, [](const auto& reading) {
    return std::ranges::contains(reading.second.changes, Verdict::failed, &CaseChange::verdict);
  });
}

void add_details(const SearchSpace& space, search::RevisionComparer& comparer,
                 Bisection& bisection) {
  for (Culprit& finding : bisection.findings) {
    if (finding.kind == Culprit::Kind::creep || finding.kind == Culprit::Kind::unbuilt) continue;
    std::ranges::for_each(finding.suspects, space.describe);
    finding.kernels = comparer.compare_kernels(finding);
    if (finding.kind == Culprit::Kind::jump) comparer.explain(finding);
  }
}

std::vector<SearchMove> placed_on(const RevisionList& line, std::vector<SearchMove> path) {
  const auto place_of = [&](const std::string& id) -> std::optional<std::size_t> {
    const auto revision = std::ranges::find(line, id, &Revision::id);
    if (revision == line.end()) return std::nullopt;
    return static_cast<std::size_t>(revision - line.begin());
  };
  for (SearchMove& move : path) {
    move.from = place_of(move.query.from);
    move.to = place_of(move.query.to);
  }
  return path;
}

void add_in_order(const RevisionList& line, std::vector<std::string>& ids) {
  ids.insert(ids.end(), {line.front().id, line.back().id});
  for (const std::size_t place : search::coarse_to_fine(0, line.size() - 1))
    ids.push_back(line[place].id);
}

/// Whatever a search could ask for, some of it twice.
std::vector<std::string> all_revisions(const search::SearchRoutes& paths) {
  const RevisionList& whole = paths.routes.back();
  std::vector<std::string> ids = {whole.front().id, whole.back().id};
  std::vector<RevisionList> lines = paths.routes;
  std::set<std::string> opened;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const RevisionList line = lines[i];
    add_in_order(line, ids);
    for (std::size_t place = 1; place < line.size(); ++place) {
      if (!opened.insert(line[place].id).second) continue;
      std::ranges::copy(paths.branches(line[place - 1], line[place]), std::back_inserter(lines));
    }
  }
  return ids;
}

}  // namespace

Bisection bisect(const BisectRequest& request) {
  const SearchSpace space = search_space_of(request);
  BisectStateFile file(request.state_file, identity_of(space, request));
  BisectState state = file.load(request.restart);
  // Days of installing must not be lost to running the last command once more.
  if (state.finished && !request.stepping) state = file.load(true);
  if (!state.readings.empty() && !request.stepping) {
    announce("going on from " + file.path().string() + "; --restart would start again");
  }
  if (!request.stepping) forget_failures(state);
  for (const std::string& typed : request.skipped)
    state.problems[space.id_of(typed)] = skipped_by_user;

  Bisection bisection;
  bisection.faster = request.faster;

  bisection.noun = space.noun;
  bisection.notes = space.notes;
  bisection.state_file = file.path();
  bisection.good.id = space.paths.routes.back().front().id;
  bisection.bad.id = space.paths.routes.back().back().id;
  const auto name_of = [&](const std::string& typed, const Suspect& end) {
    return space.is_of_commits && !end.id.starts_with(typed) ? typed : "";
  };
  bisection.good.typed = name_of(request.good, bisection.good);
  bisection.bad.typed = name_of(request.bad, bisection.bad);
  space.describe(bisection.good);
  space.describe(bisection.bad);

  if (request.stepping) state.readings.clear();  // They follow from the visits and today's --drift.
  if (!request.installed.empty()) {
    visit(space.id_of(request.installed), space, request, state, bisection.notes);
    file.save(state);
  }
  const auto comparer = request.stepping ? make_solo_run_comparer(state, request)
                                         : make_live_comparer(space, request, bisection);
  search::ComparisonCache cache(
      *comparer, state, [&] { file.save(state); }, request.experiment.method.budget.count());
  try {
    search::find_culprits(space.paths, cache, bisection);
  } catch (const NeedsInstall& next) {
    bisection.to_install = next.id;
  }
  bisection.comparisons = cache.comparisons();
  bisection.path = placed_on(space.paths.routes.back(), cache.path());
  add_details(space, *comparer, bisection);
  state.wanted =
      bisection.to_install.empty() ? bisection.wanted : std::vector{bisection.to_install};
  state.finished = bisection.verdict != Verdict::undecided;
  file.save(state);
  return bisection;
}

Prebuilt build_for_bisect(const BisectRequest& request) {
  const SearchSpace space = search_space_of(request);
  std::vector<std::string> ids =
      BisectStateFile(request.state_file, identity_of(space, request)).load(request.restart).wanted;
  if (ids.empty()) ids = all_revisions(space.paths);
  std::set<std::string> seen;
  for (const std::string& typed : request.skipped) seen.insert(space.id_of(typed));
  std::erase_if(ids, [&](const std::string& id) { return !seen.insert(id).second; });
  announce("there are " + counted(ids.size(), space.noun) + " to have ready");

  const RevisionList& whole = space.paths.routes.back();
  Prebuilt tally{0, 0, ids.size()};
  std::size_t made = 0;
  for (const std::string& id : ids) {
    if (request.max_builds > 0 && made >= request.max_builds) break;
    const Build build = build_of(space.spec_of(id));
    const bool built = build.state == Build::State::built;
    if (!built && (id == whole.front().id || id == whole.back().id)) {
      throw Error(ExitCode::failed, "an end, " + short_name(id) + ", " + build.problem);
    }
    made += built && build.fresh ? 1 : 0;  // Otherwise the same broken ones could use up each run.
    ++(built ? tally.built : tally.broken);
    --tally.left;
  }
  return tally;
}

}  // namespace lockstep

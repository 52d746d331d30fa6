#include "workflows/bisect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "search/order.hpp"
#include "store/bisect_state.hpp"
#include "support/text.hpp"
#include "workflows/bisect_live.hpp"
#include "workflows/bisect_steps.hpp"

namespace lockstep {
namespace {

/// The budget is left out, so that a search can go on with more.
std::string identity_of(const Ground& ground, const BisectRequest& request,
                        const Settings& settings) {
  const ResourceLimits& limits = settings.limits;
  const FigureHints& hints = settings.figure_hints;
  const std::string figure =
      settings.figure == Figure::automatic
          ? ""
          : fmt::format("{} {} {} {} {}", static_cast<int>(settings.figure), settings.time_slice,
                        hints.regex, hints.unit, hints.more_is_better == true);
  return digest(fmt::format(
      "{}\n{}\n{} {} {} {} {} {} {} {} {}", ground.identity + figure + settings.rules.digest,
      settings.filter, settings.threshold.value_or(0), settings.large, settings.cold_cache,
      settings.resources_only, limits.spill_gain, limits.register_gain.value_or(-1),
      limits.block_size_change.value_or(-1), request.faster, request.stepping));
}

constexpr const char* skipped_by_user = "was skipped";

/// They may have been the machine's, so each run tries again.
void forget_failures(BisectState& state) {
  std::erase_if(state.troubles, [](const auto& stop) {
    return !stop.second.empty() && stop.second != skipped_by_user;
  });
  std::erase_if(state.readings, [](const auto& reading) {
    return std::ranges::count(reading.second.shifts, Verdict::failed, &Shift::verdict) > 0;
  });
}

void add_details(const Ground& ground, search::Examiner& examiner, Bisection& bisection) {
  for (Finding& finding : bisection.findings) {
    if (finding.kind == Finding::Kind::creep || finding.kind == Finding::Kind::unbuilt) continue;
    std::ranges::for_each(finding.suspects, ground.describe);
    finding.kernels = examiner.compare_kernels(finding.from, finding.to);
  }
}

std::vector<Stride> placed_on(const Line& line, std::vector<Stride> path) {
  const auto place_of = [&](const std::string& id) -> std::optional<std::size_t> {
    const auto stop = std::ranges::find(line, id, &Stop::id);
    if (stop == line.end()) return std::nullopt;
    return static_cast<std::size_t>(stop - line.begin());
  };
  for (Stride& stride : path) {
    stride.from = place_of(stride.question.from);
    stride.to = place_of(stride.question.to);
  }
  return path;
}

void add_in_order(const Line& line, std::vector<std::string>& ids) {
  ids.insert(ids.end(), {line.front().id, line.back().id});
  for (const std::size_t place : search::coarse_to_fine(0, line.size() - 1))
    ids.push_back(line[place].id);
}

/// Whatever a search could ask for, some of it twice.
std::vector<std::string> all_stops(const search::Course& course) {
  const Line& whole = course.routes.back();
  std::vector<std::string> ids = {whole.front().id, whole.back().id};
  std::vector<Line> lines = course.routes;
  std::set<std::string> opened;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Line line = lines[i];
    add_in_order(line, ids);
    for (std::size_t place = 1; place < line.size(); ++place) {
      if (!opened.insert(line[place].id).second) continue;
      std::ranges::copy(course.branches(line[place - 1], line[place]), std::back_inserter(lines));
    }
  }
  return ids;
}

}  // namespace

Bisection bisect(const BisectRequest& request, const Settings& settings) {
  const Ground ground = ground_of(request, settings);
  BisectStateFile file(request.state_file, identity_of(ground, request, settings));
  BisectState state = file.load(request.restart);
  // Days of installing must not be lost to running the last command once more.
  if (state.finished && !request.stepping) state = file.load(true);
  if (!state.readings.empty() && !request.stepping) {
    settings.progress("going on from " + file.path().string() + "; --restart would start again",
                      true);
  }
  if (!request.stepping) forget_failures(state);
  for (const std::string& typed : request.skipped)
    state.troubles[ground.resolve(typed)] = skipped_by_user;

  Bisection bisection;
  bisection.faster = request.faster;
  bisection.timed = !settings.resources_only;
  bisection.noun = ground.noun;
  bisection.notes = ground.notes;
  bisection.state_file = file.path();
  bisection.good.id = ground.course.routes.back().front().id;
  bisection.bad.id = ground.course.routes.back().back().id;
  ground.describe(bisection.good);
  ground.describe(bisection.bad);

  if (request.stepping) state.readings.clear();  // They follow from the visits and today's --drift.
  if (!request.installed.empty()) {
    visit(ground.resolve(request.installed), ground, settings, state, bisection.notes);
    file.save(state);
  }
  const auto examiner = request.stepping
                            ? make_stepping_examiner(state, request.drift, request.faster, settings)
                            : make_live_examiner(ground, settings, bisection);
  search::Notebook notebook(
      *examiner, state, [&] { file.save(state); }, settings.budget.count());
  try {
    search::find_culprits(ground.course, notebook, bisection);
  } catch (const NeedsInstall& next) {
    bisection.to_install = next.id;
  }
  bisection.comparisons = notebook.comparisons();
  bisection.path = placed_on(ground.course.routes.back(), notebook.path());
  add_details(ground, *examiner, bisection);
  state.wanted =
      bisection.to_install.empty() ? bisection.wanted : std::vector{bisection.to_install};
  state.finished = bisection.verdict != Verdict::undecided;
  file.save(state);
  return bisection;
}

BuiltAhead build_for_bisect(const BisectRequest& request, const Settings& settings) {
  const Ground ground = ground_of(request, settings);
  std::vector<std::string> ids =
      BisectStateFile(request.state_file, identity_of(ground, request, settings))
          .load(request.restart)
          .wanted;
  if (ids.empty()) ids = all_stops(ground.course);
  std::set<std::string> seen;
  for (const std::string& typed : request.skipped) seen.insert(ground.resolve(typed));
  std::erase_if(ids, [&](const std::string& id) { return !seen.insert(id).second; });
  settings.progress("there are " + counted(ids.size(), ground.noun) + " to have ready", true);

  const Line& whole = ground.course.routes.back();
  BuiltAhead tally{0, 0, ids.size()};
  std::size_t made = 0;
  for (const std::string& id : ids) {
    if (request.most_builds > 0 && made >= request.most_builds) break;
    const Build build = ground.prepare(id).build;
    const bool built = build.state == Build::State::built;
    if (!built && (id == whole.front().id || id == whole.back().id)) {
      throw Error(ExitCode::failed, "an end, " + short_name(id) + ", " + build.trouble);
    }
    made += built && build.fresh ? 1 : 0;  // Or the same broken ones could use up each run.
    ++(built ? tally.built : tally.broken);
    --tally.left;
  }
  return tally;
}

}  // namespace lockstep

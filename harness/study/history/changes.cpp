#include "study/history/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/bisection.hpp"

namespace lockstep {
namespace {

std::string name_run(const HistoryEntry& run) {
  const std::string day = run.time.substr(0, 10);
  if (run.commit.empty()) return run.time.ends_with("T00:00:00Z") ? day : run.time;
  return fmt::format("{}{} ({})", short_name(run.commit), run.dirty ? " with changes" : "", day);
}

/// Kokkos 4.5.1 is tagged 4.5.01, and from 5.0 on with no padding.
std::string kokkos_tag(const std::string& version) {
  std::vector<std::string> parts = split(version, '.');
  if (parts.size() == 3 && parts[2].size() == 1 && parts[0].size() == 1 && parts[0] < "5") {
    parts[2].insert(0, "0");
  }
  return shell_quote(join(parts, "."));
}

std::string bisect_command(const ChangePoint& point, const HistoryEntry& before,
                           const HistoryEntry& after) {
  const Movement& worst = point.cases.front();
  const std::string tail = " --filter " + shell_quote(pattern_for(worst.name)) +
                           (worst.cost_ratio < 1 ? " --faster" : "");
  if (!before.commit.empty() && !after.commit.empty() && before.commit != after.commit) {
    return fmt::format("lockstep bisect --repo . --good {} --bad {} --build {} {}{}",
                       short_name(before.commit), short_name(after.commit),
                       shell_quote(after.build.empty() ? "BUILD" : after.build),
                       after.flags.empty() ? "--command COMMAND" : after.flags, tail);
  }
  const auto kokkos = std::ranges::find(point.differences, "kokkos.version", &Difference::name);
  if (kokkos != point.differences.end()) {
    return fmt::format("lockstep bisect --kokkos KOKKOS --good {} --bad {}{}",
                       kokkos_tag(kokkos->old_value), kokkos_tag(kokkos->new_value), tail);
  }
  if (point.differences.empty()) return "";
  return fmt::format("lockstep bisect --environments LIST.toml {}{}",
                     after.flags.empty() ? "--command COMMAND" : after.flags, tail);
}

}  // namespace

std::vector<ChangePoint> change_points_of(std::vector<ChangePoint> moves,
                                          const std::vector<HistoryEntry>& runs) {
  std::ranges::stable_sort(moves, {},
                           [](const ChangePoint& move) { return rank_of(move.cases.front()); });
  std::vector<ChangePoint> change_points;
  for (ChangePoint& move : moves) {
    const Movement& moved = move.cases.front();
    const auto same = std::ranges::find_if(change_points, [&](const ChangePoint& known) {
      const Movement& first = known.cases.front();
      return known.is_drift == move.is_drift && first.from < moved.to && moved.from < first.to;
    });
    if (same == change_points.end()) {
      change_points.push_back(std::move(move));
    } else {
      same->cases.push_back(moved);
    }
  }
  for (ChangePoint& point : change_points) {
    const HistoryEntry& before = runs.at(point.cases.front().from);
    const HistoryEntry& after = runs.at(point.cases.front().to);
    point.title = fmt::format("{} between {} and {}", point.is_drift ? "Slow drift" : "A step",
                              name_run(before), name_run(after));
    point.differences = differences(before.run.fingerprint, after.run.fingerprint);
    if (after.file && before.commit != after.commit) point.subject = after.file->subject;
    point.bisect = bisect_command(point, before, after);
  }
  std::ranges::stable_sort(change_points, std::greater(),
                           [](const ChangePoint& each) { return each.cases.front().to; });
  return change_points;
}

}  // namespace lockstep

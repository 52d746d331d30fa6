#include "workflows/turnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/bisection.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string name_run(const PastRun& run) {
  const std::string day = run.time.substr(0, 10);
  if (run.commit.empty()) return run.time;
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

std::string bisect_command(const Turning& turning, const PastRun& before, const PastRun& after) {
  const Movement& worst = turning.cases.front();
  const std::string tail = " --filter " + shell_quote(pattern_for(worst.name)) +
                           (worst.cost_ratio < 1 ? " --faster" : "");
  if (!before.commit.empty() && !after.commit.empty() && before.commit != after.commit) {
    return fmt::format("lockstep bisect --repo . --good {} --bad {} --build {} {}{}",
                       short_name(before.commit), short_name(after.commit),
                       shell_quote(after.build.empty() ? "BUILD" : after.build),
                       after.flags.empty() ? "--command COMMAND" : after.flags, tail);
  }
  const auto kokkos = std::ranges::find(turning.differences, "kokkos.version", &Difference::name);
  if (kokkos != turning.differences.end()) {
    return fmt::format("lockstep bisect --kokkos KOKKOS --good {} --bad {}{}",
                       kokkos_tag(kokkos->old_value), kokkos_tag(kokkos->new_value), tail);
  }
  if (turning.differences.empty()) return "";
  return fmt::format("lockstep bisect --environments LIST.toml {}{}",
                     after.flags.empty() ? "--command COMMAND" : after.flags, tail);
}

}  // namespace

std::vector<Turning> turnings_of(std::vector<Turning> moves, const std::vector<PastRun>& runs) {
  std::ranges::stable_sort(moves, {}, [](const Turning& move) {
    const double ratio = move.cases.front().cost_ratio;
    return std::pair(ratio < 1, -std::abs(std::log(ratio)));
  });
  std::vector<Turning> turnings;
  for (Turning& move : moves) {
    const Movement& moved = move.cases.front();
    const auto same = std::ranges::find_if(turnings, [&](const Turning& known) {
      const Movement& first = known.cases.front();
      return known.is_drift == move.is_drift && first.from < moved.to && moved.from < first.to;
    });
    if (same == turnings.end()) {
      turnings.push_back(std::move(move));
    } else {
      same->cases.push_back(moved);
    }
  }
  for (Turning& turning : turnings) {
    const PastRun& before = runs.at(turning.cases.front().from);
    const PastRun& after = runs.at(turning.cases.front().to);
    turning.title = fmt::format("{} between {} and {}", turning.is_drift ? "Slow drift" : "A step",
                                name_run(before), name_run(after));
    turning.differences = differences(before.fingerprint, after.fingerprint);
    turning.bisect = bisect_command(turning, before, after);
  }
  std::ranges::stable_sort(turnings, std::greater(),
                           [](const Turning& each) { return each.cases.front().to; });
  return turnings;
}

}  // namespace lockstep

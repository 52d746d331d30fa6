#include "explain/counts.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "stats/estimate.hpp"

namespace lockstep::explain {
namespace {

struct CountKind {
  std::string_view prefix;
  const char* count;  ///< Each is followed by the rest of the tally's name.
  const char* bytes;
  bool needs_hooks;
};

constexpr auto count_kinds = std::to_array<CountKind>({
    {"kernel/", "launches of ", "", true},
    {"fence/", "fences", "", true},
    {"copy/", "deep copies", "bytes of deep copies", true},
    {"allocation/", "Kokkos allocations", "bytes of Kokkos allocations", true},
    {"mpi/", "calls of ", "bytes of ", false},
    {"heap/", "heap allocations", "bytes of heap allocations", false},
    {"faults/", "page faults", "", false},
    {"system/", "system time", "", false},
});

const CountKind& kind_of_count(const std::string& tally) {
  return *std::ranges::find_if(
      count_kinds, [&](const CountKind& kind) { return tally.starts_with(kind.prefix); });
}

using CountedLaunches = std::vector<Pair<Tallies>>;

CountedLaunches counted_in(std::span<const Pair<LaunchProfile>> launches) {
  CountedLaunches counted;
  for (const auto& [before, after] : launches) {
    const std::optional<Tallies> old_tallies = tallies_a_step(before);
    const std::optional<Tallies> new_tallies = tallies_a_step(after);
    if (old_tallies && new_tallies) counted.push_back({*old_tallies, *new_tallies});
  }
  return counted;
}

/// It has changed only by more than `least`, and by more than it varies between launches.
CountRow count_row(const CountedLaunches& launches, const std::string& tally, double Tally::*part,
                   double least) {
  constexpr double min_share = 0.01;
  Pair<std::vector<double>> values;
  std::vector<double> differences;
  for (const Pair<Tallies>& launch : launches) {
    for (const std::size_t side : {0, 1})
      values[side].push_back(launch[side].contains(tally) ? launch[side].at(tally).*part : 0);
    differences.push_back(values[1].back() - values[0].back());
  }
  CountRow row{"", stats::median(values[0]), stats::median(values[1])};
  const double noise = launches.size() > 1 ? stats::trimmed_mean(differences).margin(0.001) : 0;
  row.changed = std::abs(row.after - row.before) > std::max({least, noise, min_share * row.before});
  return row;
}

void add_rows(std::vector<CountRow>& rows, const CountedLaunches& launches, const CountKind& kind,
              double step_seconds) {
  constexpr double rarest = 0.001;
  std::set<std::string> names;
  for (const Pair<Tallies>& launch : launches) {
    for (const Tallies& tallies : launch) {
      for (const auto& tally : tallies) {
        if (tally.first.starts_with(kind.prefix)) names.insert(tally.first);
      }
    }
  }
  const auto add = [&](CountRow row, std::string name, const char* unit, double least) {
    row.name = std::move(name);
    row.unit = unit;
    if (std::max(row.before, row.after) > least) rows.push_back(row);
  };
  // The system's own figures vary, so one launch says nothing of them.
  const bool varies = kind.prefix == "faults/" || kind.prefix == "system/";
  if (varies && launches.size() < 2) return;
  for (const std::string& name : names) {
    if (kind.prefix == "system/") {
      add(count_row(launches, name, &Tally::seconds, step_seconds / 20), kind.count, "s",
          step_seconds / 20);
      continue;
    }
    const double least = varies ? 0.5 : rarest;
    add(count_row(launches, name, &Tally::count, least), count_name(name), "", least);
    if (*kind.bytes != '\0')
      add(count_row(launches, name, &Tally::bytes, 0.5), bytes_name(name), "B", 0.5);
  }
}

}  // namespace

std::string count_name(const std::string& tally) {
  return kind_of_count(tally).count + tally.substr(tally.find('/') + 1);
}

std::string bytes_name(const std::string& tally) {
  return kind_of_count(tally).bytes + tally.substr(tally.find('/') + 1);
}

std::vector<CountRow> counts_in(const Profiles& profiles) {
  const CountedLaunches labelled = counted_in({&profiles.labelled, 1});
  const CountedLaunches others = counted_in(profiles.launches);
  std::vector<CountRow> rows;
  for (const CountKind& kind : count_kinds) {
    const bool is_in_others = !others.empty() && (profiles.by_label || !kind.needs_hooks);
    add_rows(rows, is_in_others ? others : labelled, kind, profiles.labelled[0].mean);
  }
  std::ranges::stable_partition(rows, &CountRow::changed);
  return rows;
}

}  // namespace lockstep::explain

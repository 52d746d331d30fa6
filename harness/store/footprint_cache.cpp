#include "store/footprint_cache.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "store/cache.hpp"
#include "store/json_reader.hpp"

namespace lockstep {

// NOLINTBEGIN(misc-use-internal-linkage): JsonMapping finds these by their argument.

void map_fields(JsonMapping& io, Fact& fact) {
  io("kind", fact.kind);
  io("image", fact.image);
  io("name", fact.name);
  io("digest", fact.digest);
}

void map_fields(JsonMapping& io, Footprint& footprint) {
  io("name", footprint.name);
  io("facts", footprint.facts);
  io("after", footprint.after);
}

void map_fields(JsonMapping& io, FootprintSet& set) {
  io("facts", set.facts);
  io("start_up", set.start_up);
  io("cases", set.cases);
  const auto are_known = [&](const FactIds& ids) {
    return std::ranges::all_of(ids, [&](std::size_t id) { return id < set.facts.size(); });
  };
  io.require(!set.start_up.empty() && are_known(set.start_up) &&
                 std::ranges::all_of(set.cases, are_known, &Footprint::facts),
             "names a fact that it lacks");
}

// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr const char* footprints_format = "lockstep-footprints";
/// It must rise whenever a footprint comes to cover more, as older ones then prove too little.
constexpr int footprints_version = 1;

fs::path folder_for(const std::string& key) {
  return cache_folder() / "footprints" / digest(key + std::to_string(footprints_version));
}

std::vector<fs::path> newest_first(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_time;
  std::error_code gone;
  for (const fs::path& file : folder_entries(folder)) {
    if (has_cache_name(file)) by_time.emplace(fs::last_write_time(file, gone), file);
  }
  const auto files = std::views::values(by_time);
  return {files.begin(), files.end()};
}

std::optional<FootprintSet> read_set(const fs::path& file) {
  try {
    const JsonReader in(read_file(file).value_or(""), "a file of footprints", "");
    in.version(footprints_format, footprints_version);
    return in.get<FootprintSet>("");
  } catch (const Error&) {
    return std::nullopt;  // They are taken again.
  }
}

/// Gives the latest footprints of each case. Another side or job may have stored some meanwhile.
FootprintSet latest_of(const FootprintSet& own, const FootprintSet& stored) {
  constexpr std::size_t kept_of_each_case = 3;
  FootprintSet kept;
  std::map<Fact, std::uint32_t> new_ids;
  const auto renumbered = [&](const FootprintSet& set, FactIds ids) {
    for (std::uint32_t& id : ids) {
      const auto [known, is_new] = new_ids.try_emplace(set.facts[id], kept.facts.size());
      if (is_new) kept.facts.push_back(set.facts[id]);
      id = known->second;
    }
    std::ranges::sort(ids);
    return ids;
  };
  kept.start_up = renumbered(own, own.start_up);
  std::map<std::string, std::set<FactIds>> by_name;
  for (const FootprintSet* set : {&own, &stored}) {
    for (const Footprint& each : std::views::reverse(set->cases)) {
      std::set<FactIds>& later = by_name[each.name];
      if (later.size() == kept_of_each_case) continue;
      if (const auto [ids, is_new] = later.insert(renumbered(*set, each.facts)); is_new)
        kept.cases.push_back({each.name, *ids, each.after});
    }
  }
  std::ranges::reverse(kept.cases);
  return kept;
}

}  // namespace

std::optional<FootprintSet> find_footprints(const std::string& key,
                                            const std::function<bool(const FootprintSet&)>& suits) {
  for (const fs::path& file : newest_first(folder_for(key))) {
    std::optional<FootprintSet> set = read_set(file);
    if (!set || !suits(*set)) continue;
    std::error_code is_read_only;
    for (const fs::path& used : {file, file.parent_path()})
      fs::last_write_time(used, fs::file_time_type::clock::now(), is_read_only);
    return set;
  }
  return std::nullopt;
}

void save_footprints(const std::string& key, const FootprintSet& set) {
  constexpr std::size_t kept_sets = 8;
  // Two traces may meet the same facts in another order, and must still share a file.
  std::vector<std::string> start_up;
  for (const std::uint32_t id : set.start_up)
    start_up.push_back(set.facts[id].name + set.facts[id].digest);
  std::ranges::sort(start_up);
  Json json = new_document(footprints_format, footprints_version);
  const fs::path own = folder_for(key) / (digest(join(start_up, "")) + ".json");
  json.update(to_json(latest_of(set, read_set(own).value_or(FootprintSet()))));
  try {
    write_to_cache(own, to_text(json, -1));
  } catch (const Error&) {
    return;
  }
  const std::vector<fs::path> files = newest_first(folder_for(key));
  std::error_code gone;
  for (const fs::path& file : files | std::views::drop(kept_sets)) fs::remove(file, gone);
}

}  // namespace lockstep

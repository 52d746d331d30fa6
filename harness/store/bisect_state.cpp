#include "store/bisect_state.hpp"

#include <map>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "stats/compare.hpp"
#include "store/cache.hpp"
#include "store/json_reader.hpp"

namespace lockstep {
namespace {

constexpr const char* state_format = "lockstep-bisect-state";

using NamedReading = std::pair<std::string, QueryResult>;

void map_reading(JsonMapping& io, NamedReading& named) {
  auto& [query, reading] = named;
  io("question", query);
  io("budget", reading.budget);
  io("open", reading.open);
  io.list("shifts", reading.changes, [](JsonMapping& each, CaseChange& change) {
    each("name", change.name);
    each("verdict", change.verdict);
    each("size", change.size);
    each("low", change.low);
    each("high", change.high);
    each("threshold", change.threshold);
    each("reason", change.reason);
    each("failed_at", change.failed_at);
    if (change.from_seconds || each.has("from_seconds")) each("from_seconds", change.from_seconds);
  });
  io.require(!io.is_reading() || !reading.changes.empty(), "has no shifts");
}

void map_visit(JsonMapping& io, SoloRun& visit) {
  io("id", visit.id);
  io("hardware", visit.run.fingerprint.hardware["digest"]);
  io("software", visit.run.fingerprint.software["digest"]);
  std::map<std::string, double> times;
  for (const CaseRun& each : std::exchange(visit.run.cases, {}))
    times[each.name] = each.cost.typical;
  for (const auto& [name, seconds] : io.exchange("seconds", times)) {
    io.require(seconds > 0, "must hold positive numbers of seconds");
    visit.run.cases.push_back(case_of_repeats(name, {}, {seconds}));
  }
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): JsonMapping finds it by its argument.
void map_fields(JsonMapping& io, BisectState& state) {
  io("identity", state.identity);
  io("finished", state.finished);
  io("troubles", state.problems);
  io("middles", state.middles);
  io("wanted", state.wanted);
  std::vector<NamedReading> readings(state.readings.begin(), state.readings.end());
  io.list("readings", readings, map_reading);
  state.readings = {readings.begin(), readings.end()};
  io.list("visits", state.solo_runs, map_visit);
}

std::string bisect_state_to_json(const BisectState& state) {
  Json json = new_document(state_format, bisect_state_format_version);
  json.update(to_json(state));
  return to_text(json) + "\n";
}

BisectState bisect_state_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the bisect state " + file_name, "Delete it to start again.");
  in.version(state_format, bisect_state_format_version);
  return in.get<BisectState>("");
}

BisectStateFile::BisectStateFile(const fs::path& path, std::string identity)
    : identity_(std::move(identity)),
      path_(path.empty() ? cache_folder() / "bisects" / (identity_ + ".json") : path),
      lock_(CacheLock::try_take(digest(fs::absolute(path_).string()), CacheLock::Kind::exclusive)) {
  if (!lock_) {
    throw Error(ExitCode::usage, "the same bisect is already running, with " + path_.string(),
                "Wait for it, or give this one a --state of its own.");
  }
}

BisectState BisectStateFile::load(bool afresh) const {
  BisectState empty;
  empty.identity = identity_;
  const auto text = read_file(path_);
  if (!text) return empty;
  // Also for a fresh start: a mistyped --state may name a file that is of value.
  BisectState state = bisect_state_from_json(*text, path_);
  if (afresh) return empty;
  if (state.identity == identity_) return state;
  throw Error(ExitCode::usage, path_.string() + " is the state of another bisect",
              "Give the same ends, worker, filter and settings as then, or add --restart.");
}

void BisectStateFile::save(const BisectState& state) const {
  write_to_cache(fs::absolute(path_), bisect_state_to_json(state));
}

}  // namespace lockstep

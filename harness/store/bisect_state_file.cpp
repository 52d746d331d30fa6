#include "store/bisect_state_file.hpp"

#include "base/text.hpp"
#include "store/cache.hpp"
#include "store/bisect_state_json.hpp"

namespace lockstep {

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

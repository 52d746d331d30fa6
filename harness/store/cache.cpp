#include "store/cache.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/text.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// By age, as the cache may be shared with other hosts, whose processes cannot be seen from here.
void remove_abandoned(const fs::path& drafts) {
  const auto too_old = fs::file_time_type::clock::now() - std::chrono::hours(48);
  std::error_code error;
  for (const auto& draft : fs::directory_iterator(drafts, error)) {
    if (!has_cache_name(draft)) continue;
    if (draft.last_write_time(error) < too_old && !error) fs::remove_all(draft.path(), error);
  }
}

[[noreturn]] void fail_to_write(const std::string& reason) {
  throw Error(ExitCode::failed,
              fmt::format("cannot write to the cache {}: {}", cache_folder().string(), reason),
              "Set LOCKSTEP_CACHE to a folder that you can write to.");
}

}  // namespace

fs::path cache_folder() {
  if (const fs::path own = environment_value("LOCKSTEP_CACHE"); !own.empty()) {
    return fs::absolute(own).lexically_normal();
  }
  if (const fs::path xdg = environment_value("XDG_CACHE_HOME"); !xdg.empty())
    return xdg / "lockstep";
  if (const fs::path home = environment_value("HOME"); !home.empty())
    return home / ".cache/lockstep";
  throw Error(ExitCode::usage, "HOME is not set, so there is no place for the cache",
              "Set LOCKSTEP_CACHE to a folder.");
}

bool is_in_cache(const fs::path& real) {
  // By area, as the cache may be a scratch folder that holds the user's project too.
  const fs::path within = real.lexically_relative(fs::weakly_canonical(cache_folder()));
  return std::distance(within.begin(), within.end()) > 1 && *within.begin() != ".." &&
         has_cache_name(*std::next(within.begin()));
}

void write_to_cache(const fs::path& file, std::string_view content) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (error) fail_to_write(error.message());
  write_file_atomically(file, content);
}

bool has_cache_name(const fs::path& entry) {
  static const auto is_own = searcher_for(
      "a name in the cache",
      R"(^(lockstep-draft-\w{6}|[0-9a-f]{16}(\.json|\.log)?|[0-9a-f]{32}(\.build)?)$)");
  return is_own(entry.filename());
}

TempDir::TempDir(const std::string& area) {
  hold_cache();
  const fs::path drafts = cache_folder() / area;
  std::error_code error;
  fs::create_directories(drafts, error);
  remove_abandoned(cache_folder() / "drafts");
  std::string name = drafts / "lockstep-draft-XXXXXX";
  if (error || ::mkdtemp(name.data()) == nullptr) {
    fail_to_write(error ? error.message() : std::strerror(errno));
  }
  path_ = name;
  fs::permissions(path_, fs::status(drafts).permissions(), error);  // A team may share a cache.
}

TempDir::~TempDir() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(path_, ignored);
}

void TempDir::publish(const fs::path& destination) const {
  fs::create_directories(destination.parent_path());
  std::error_code error;
  fs::rename(path_, destination, error);
  if (error && !fs::exists(destination))
    throw fs::filesystem_error("cannot keep", destination, error);
}

}  // namespace lockstep

#include "store/locks.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/console.hpp"
#include "base/process/interrupt.hpp"
#include "base/text.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

constexpr const char* whole_cache = "cache";

Descriptor open_lock_file(const std::string& name) {
  try {
    const fs::path folder = cache_folder() / "locks";
    std::error_code read_only;
    fs::create_directories(folder, read_only);
    Descriptor own(::open((folder / name).c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
    if (own) return own;
    return Descriptor(
        ::open((folder / name).c_str(), O_RDONLY | O_CLOEXEC));  // The file may be a teammate's.
  } catch (const Error&) {
    return Descriptor();  // There is no cache, and so nothing to share.
  }
}

}  // namespace

std::optional<CacheLock> CacheLock::try_take(const std::string& name, Kind kind) {
  Descriptor file = open_lock_file(name);
  const int operation = (kind == Kind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB;
  if (file && ::flock(file.get(), operation) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return CacheLock(std::move(file));
}

CacheLock CacheLock::take(const std::string& name, Kind kind,
                          const std::function<void()>& on_wait) {
  for (int tries = 0;; ++tries) {  // A blocking call would not notice Ctrl-C.
    if (auto lock = try_take(name, kind)) return std::move(*lock);
    if (tries == 2) on_wait();
    std::vector<pollfd> nothing;
    wait_readable(nothing, from_now(Seconds(0.1)));
  }
}

void hold_cache() {
  static const CacheLock held = CacheLock::take(whole_cache, CacheLock::Kind::shared, [] {});
}

std::optional<CacheLock> try_lock_whole_cache() {
  return CacheLock::try_take(whole_cache, CacheLock::Kind::exclusive);
}

std::shared_ptr<const CacheLock> reserve_host_for(HostUse use) {
  static std::weak_ptr<const CacheLock> latest;
  if (!latest.expired() || !environment_value(inside_build_variable).empty()) return nullptr;
  utsname system{};
  ::uname(&system);
  const std::string host = system.nodename;
  const std::string own = use == HostUse::building ? "building" : "measuring";
  const std::string other = use == HostUse::building ? "measuring" : "building";

  // Whoever waits holds the door, so that a stream of the other activity cannot starve it.
  const CacheLock turnstile = CacheLock::take(host + ".door", CacheLock::Kind::exclusive, [&] {
    announce("waiting in line behind another run on this host");
  });
  CacheLock::take(host + "." + other, CacheLock::Kind::exclusive,
                  [&] { announce("waiting for another run on this host to finish " + other); });
  auto reservation = std::make_shared<const CacheLock>(
      CacheLock::take(host + "." + own, CacheLock::Kind::shared, [] {}));
  latest = reservation;
  return reservation;
}

FolderLock::FolderLock(const fs::path& folder) : path_(folder / ".lockstep-lock") {
  constexpr Seconds abandoned_after{20};  // By this host's clock, as the file server's may be off.
  fs::file_time_type holder;
  Clock::time_point held_since = Clock::now();
  while (::mkdir(path_.c_str(), ACCESSPERMS) != 0) {
    if (errno != EEXIST) checked(-1, "write to " + folder.string());
    std::error_code gone;
    if (const auto made = fs::last_write_time(path_, gone); made != holder) {
      holder = made;
      held_since = Clock::now();
    } else if (Clock::now() - held_since > abandoned_after && ::rmdir(path_.c_str()) != 0 &&
               errno != ENOENT) {
      checked(-1, "remove the abandoned lock " + path_.string());
    }
    std::vector<pollfd> nothing;
    wait_readable(nothing, from_now(Seconds(0.02)));
  }
  made_ = fs::last_write_time(path_);
}

FolderLock::~FolderLock() {
  // If this run stalled, another has taken the lock over, and must keep it.
  std::error_code gone;
  if (fs::last_write_time(path_, gone) == made_) ::rmdir(path_.c_str());
}

}  // namespace lockstep

#include "store/folder_lock.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/descriptor.hpp"
#include "base/process/interrupt.hpp"

namespace lockstep {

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

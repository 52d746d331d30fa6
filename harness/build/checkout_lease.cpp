#include "build/checkout_lease.hpp"

#include <algorithm>
#include <utility>

#include "base/process/console.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr const char* contents_name = "contents";

}  // namespace

void CheckoutLease::note_contents(const fs::path& sandbox) {
  std::string names = contents_name;
  for (const fs::path& entry : entries_below(sandbox))
    names.append(1, '\0').append(entry.lexically_relative(sandbox));
  write_file(sandbox / contents_name, names);
}

CheckoutLease::CheckoutLease(fs::path sandbox) : sandbox_(std::move(sandbox)) {
  tidy_if_alone();  // A run that was killed has left its additions.
  take(CacheLock::Kind::shared);
}

CheckoutLease::~CheckoutLease() {
  tidy_if_alone();
}

void CheckoutLease::make_exclusive() {
  if (std::exchange(is_exclusive_, true)) return;
  take(CacheLock::Kind::exclusive);
  remove_additions();
}

void CheckoutLease::take(CacheLock::Kind kind) {
  lock_.reset();
  lock_ = CacheLock::take(sandbox_.filename(), kind,
                          [] { announce("waiting for another run that uses the same old side"); });
}

void CheckoutLease::tidy_if_alone() noexcept {
  try {
    if (!is_exclusive_) {
      lock_.reset();
      lock_ = CacheLock::try_take(sandbox_.filename(), CacheLock::Kind::exclusive);
    }
    if (lock_) remove_additions();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the cache may be read-only.
  }
}

void CheckoutLease::remove_additions() const {
  const std::vector<std::string> names =
      split(read_file(sandbox_ / contents_name).value_or(""), '\0');
  if (names.empty()) return;
  const std::set<std::string> built(names.begin(), names.end());
  for (const fs::path& entry : entries_below(sandbox_)) {
    const fs::path name = entry.lexically_relative(sandbox_);
    // Layouts are linked on first use, and are worth keeping.
    if (!built.contains(name) && !std::ranges::contains(name, "lockstep-layouts"))
      fs::remove_all(entry);
  }
}

}  // namespace lockstep

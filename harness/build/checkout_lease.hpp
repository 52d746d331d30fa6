#pragma once

#include <optional>

#include "base/files.hpp"
#include "store/locks.hpp"

namespace lockstep {

/// This is one run's use of a checkout in the cache. Runs share the checkout, unless one puts its
/// user's inputs into it. Whatever they add is removed when the last of them ends.
class CheckoutLease {
 public:
  /// Notes what the build has left. It must come before any lease.
  static void note_contents(const fs::path& sandbox);

  /// Waits while another run has the checkout to itself.
  explicit CheckoutLease(fs::path sandbox);
  CheckoutLease(const CheckoutLease&) = delete;
  CheckoutLease& operator=(const CheckoutLease&) = delete;
  ~CheckoutLease();

  /// Waits until no other run has the checkout, and keeps them out from then on.
  void make_exclusive();

 private:
  void take(CacheLock::Kind kind);
  void tidy_if_alone() noexcept;
  void remove_additions() const;

  fs::path sandbox_;
  std::optional<CacheLock> lock_;
  bool is_exclusive_ = false;
};

}  // namespace lockstep

#pragma once

#include "base/files.hpp"
#include "build/locks.hpp"

namespace lockstep {

/// One run's use of a checkout in the cache. The run has it to itself, finds it as its build left
/// it, and leaves it so. What the run adds, such as copies of the user's inputs, does not stay.
class CheckoutLease {
 public:
  /// Notes what the build has left. It must come before any lease.
  static void note_contents(const fs::path& checkout);

  /// Waits while another run has the checkout.
  explicit CheckoutLease(const fs::path& checkout);
  CheckoutLease(const CheckoutLease&) = delete;
  CheckoutLease& operator=(const CheckoutLease&) = delete;
  ~CheckoutLease();

 private:
  void remove_additions() const noexcept;

  fs::path site_;
  CacheLock lock_;
};

}  // namespace lockstep

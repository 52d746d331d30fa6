#pragma once

#include <cstdint>
#include <string>

namespace lockstep::worker {

/// While it lives, a benchmark that fixes its Iterations has fewer of them, and so another name.
/// It stays as it is if the linker has not shown it to the worker, as in a shared library.
class ShortenedCase {
 public:
  /// With no `iterations`, it does nothing, and leaves the heap alone. `name` must outlive it.
  ShortenedCase(const std::string& name, std::int64_t iterations);
  ShortenedCase(const ShortenedCase&) = delete;
  ShortenedCase& operator=(const ShortenedCase&) = delete;
  ~ShortenedCase() { set_iterations(own_iterations_); }

  const std::string& name() const { return is_shortened() ? shorter_name_ : name_; }
  bool is_shortened() const { return own_iterations_ > 0; }

 private:
  void set_iterations(std::int64_t iterations) const;

  const std::string& name_;
  std::string shorter_name_;
  std::int64_t own_iterations_ = 0;
};

}  // namespace lockstep::worker

#include "worker/shortened_case.hpp"

#include <cmath>

#include "base/text.hpp"
#include "worker/benchmark_runner.hpp"
#include "worker/registry.hpp"

namespace lockstep::worker {

ShortenedCase::ShortenedCase(const std::string& name, std::int64_t iterations) : name_(name) {
  if (iterations == 0) return;
  own_iterations_ = std::llround(own_iterations(name_).value_or(0));
  set_iterations(iterations);
  shorter_name_ = with_own_iterations(name_, iterations);
  if (list_benchmarks(pattern_for(name_)).empty() &&
      list_benchmarks(pattern_for(shorter_name_)).size() == 1)
    return;
  set_iterations(own_iterations_);
  own_iterations_ = 0;
}

/// It is not known which benchmark has the name, so this sets all that have its count.
void ShortenedCase::set_iterations(std::int64_t iterations) const {
  if (!is_shortened()) return;
  for (const auto& [benchmark, fixed] : registry().fixed_iterations) {
    if (fixed.count == own_iterations_) fixed.set(benchmark, iterations);
  }
}

}  // namespace lockstep::worker

#include "base/seed.hpp"

#include <random>

namespace lockstep {
namespace {

struct Seeds {
  std::uint32_t first;
  std::mt19937_64 following{first};
};

Seeds& seeds() {
  static Seeds instance{std::random_device()()};
  return instance;
}

}  // namespace

std::uint32_t run_seed() {
  return seeds().first;
}

void set_run_seed(std::uint32_t seed) {
  seeds() = {seed};
}

std::uint64_t next_seed() {
  return seeds().following();
}

}  // namespace lockstep

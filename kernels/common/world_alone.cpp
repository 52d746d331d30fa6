#include "common/world.hpp"

namespace lockstep::kernels::world {

Scope::Scope(int& /*argc*/, char**& /*argv*/) {}

Scope::~Scope() = default;

const Ranks& ranks() {
  static const Ranks one;
  return one;
}

const GpuAwareness& gpu_awareness() {
  static const GpuAwareness none{false, "there is no MPI"};
  return none;
}

double sum(double value) {
  return value;
}

std::vector<double> gather_to_all(const std::vector<double>& values) {
  return values;
}

int exchange_count(const Route& /*route*/, int count) {
  return count;
}

void exchange_with_others(const double* /*send*/, double* /*receive*/,
                          const std::vector<Transfer>& /*transfers*/) {}

}  // namespace lockstep::kernels::world

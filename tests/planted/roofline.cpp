// The two roofs of a device, for ci/gpu-check. An iteration of roofline/flops is a million
// floating-point operations, and one of roofline/bytes moves a million bytes.

#include <lockstep/measure.hpp>

#include "common/kokkos.hpp"

namespace lockstep::kernels::roofline {
namespace {

constexpr int million = 1'000'000;

/// Chains that do not wait for each other, so that the units stay full.
struct MultiplyAdd {
  static constexpr int chains = 10;
  static constexpr int length = 500;
  Doubles values;

  KOKKOS_FUNCTION void operator()(int i) const {
    Kokkos::Array<double, chains> x{};
    for (int chain = 0; chain < chains; ++chain) x[chain] = values(i) + chain;
    for (int link = 0; link < length; ++link) {
      for (int chain = 0; chain < chains; ++chain) x[chain] = 0.999 * x[chain] + 0.001;
    }
    double sum = 0;
    for (int chain = 0; chain < chains; ++chain) sum += x[chain];
    values(i) = sum / chains;
  }
};

struct Add {
  Doubles to;
  Doubles from;

  KOKKOS_FUNCTION void operator()(int i) const { to(i) += from(i); }
};

template <class Functor>
void time_millions(benchmark::State& state, const Functor& functor, int count, int each) {
  MeasureOptions options;
  options.iterations_per_step = std::int64_t{count} / million * each;
  const auto step = [&] { Kokkos::parallel_for("roofline", Range(0, count), functor); };
  measure(state, step, options);
}

void flops(benchmark::State& state) {
  time_millions(state, MultiplyAdd{Doubles("values", million)}, million,
                2 * MultiplyAdd::chains * MultiplyAdd::length);
}

void bytes(benchmark::State& state) {
  constexpr int count = 64 * million;  // Far more than any cache holds.
  time_millions(state, Add{Doubles("to", count), Doubles("from", count)}, count,
                3 * sizeof(double));
}

bool add_roofs() {
  add_case("roofline/flops", flops, Size::large);
  add_case("roofline/bytes", bytes, Size::large);
  return true;
}

[[maybe_unused]] const bool added = add_roofs();

}  // namespace
}  // namespace lockstep::kernels::roofline

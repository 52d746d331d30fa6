// The parallel patterns beyond a plain loop.
#include <algorithm>
#include <numeric>
#include <random>

#include "primitives/primitive.hpp"

// After common/kokkos.hpp, which must be the first to include Kokkos.
#include <Kokkos_Sort.hpp>

namespace lockstep::kernels::primitives {
namespace {

/// A box of three dimensions, with the tiles that Kokkos picks.
struct MdRange : Plain {
  using Box = Kokkos::View<double***>;
  static constexpr int edge = 16;
  Box in;
  Box out;

  explicit MdRange(int size)
      : in("primitives::in", size / edge / edge, edge, edge),
        out("primitives::out", size / edge / edge, edge, edge) {
    Kokkos::deep_copy(Doubles(in.data(), size), patterned("primitives::values", size));
  }

  KOKKOS_FUNCTION void operator()(int x, int y, int z) const { out(x, y, z) = 2 * in(x, y, z); }

  void step() const {
    const Kokkos::MDRangePolicy<Device, Kokkos::Rank<3>> box({0, 0, 0},
                                                             {in.extent_int(0), edge, edge});
    Kokkos::parallel_for("primitives::mdrange", box, *this);
  }

  void check(std::int64_t /*steps*/) const {
    expect_each(out, [](int i) { return 2 * pattern(i); });
  }
};

struct Dot : Plain {
  Doubles x;
  Doubles y;
  double product = 0;

  explicit Dot(int size)
      : x(patterned("primitives::x", size)), y(patterned("primitives::y", size)) {}

  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += x(i) * y(i); }

  void step() {
    Kokkos::parallel_reduce("primitives::dot", Range(0, x.extent_int(0)), *this, product);
  }

  void check(std::int64_t /*steps*/) const {
    double right = 0;
    for (int i = 0; i < x.extent_int(0); ++i) right += pattern(i) * pattern(i);
    expect(product, right, "product");
  }
};

struct Scan : Plain {
  using value_type = double;
  Doubles in;
  Doubles out;

  explicit Scan(int size) : in(patterned("primitives::in", size)), out("primitives::out", size) {}

  KOKKOS_FUNCTION void operator()(int i, double& sum, bool is_final) const {
    sum += in(i);
    if (is_final) out(i) = sum;
  }

  void step() const {
    Kokkos::parallel_scan("primitives::parallel_scan", Range(0, in.extent_int(0)), *this);
  }

  void check(std::int64_t /*steps*/) const {
    double sum = 0;
    expect_each(out, [&](int i) { return sum += pattern(i); });
  }
};

/// A step also restores the shuffled keys, which takes a small part of its time.
struct Sort : Plain {
  Doubles shuffled;
  Doubles keys;

  explicit Sort(int size) : keys("primitives::keys", size) {
    std::vector<double> values(size);
    std::iota(values.begin(), values.end(), 0.0);
    std::mt19937 random;  // std::shuffle would give each standard library an order of its own.
    for (int i = size - 1; i > 0; --i) std::swap(values[i], values[random() % (i + 1)]);
    shuffled = to_device("primitives::shuffled", values);
  }

  void step() const {
    Kokkos::deep_copy(keys, shuffled);
    Kokkos::sort(keys);
  }

  void check(std::int64_t /*steps*/) const {
    expect_each(keys, [](int i) { return static_cast<double>(i); });
  }
};

[[maybe_unused]] const bool added = [] {
  add_sized<MdRange>("mdrange");
  add_sized<Dot>("dot");
  add_sized<Scan>("parallel_scan");
  add_sized<Sort>("sort", {1024, 32768, 16777216});
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::primitives

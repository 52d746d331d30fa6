// Allocating, filling and copying whole Views.
#include "primitives/primitive.hpp"

namespace lockstep::kernels::primitives {
namespace {

struct DeepCopy : Plain {
  Doubles from;
  Doubles to;

  explicit DeepCopy(int size)
      : from(patterned("primitives::from", size)), to("primitives::to", size) {}
  void step() const { Kokkos::deep_copy(to, from); }
  void check(std::int64_t /*steps*/) const { expect_each(to, pattern); }
};

/// Between layouts, a copy is a transposition in a kernel, not a memcpy.
struct DeepCopyAcrossLayouts : Plain {
  static constexpr int columns = 32;
  Kokkos::View<double**, Kokkos::LayoutRight> from;
  Kokkos::View<double**, Kokkos::LayoutLeft> to;

  explicit DeepCopyAcrossLayouts(int size)
      : from("primitives::from", size / columns, columns),
        to("primitives::to", size / columns, columns) {
    Kokkos::deep_copy(Doubles(from.data(), size), patterned("primitives::values", size));
  }

  void step() const { Kokkos::deep_copy(to, from); }

  void check(std::int64_t /*steps*/) const {
    const int rows = to.extent_int(0);
    expect_each(to, [&](int i) { return pattern(i % rows * columns + i / rows); });
  }
};

/// Never with zero, for which Kokkos has a short cut. The allocation covers that one.
struct Fill : Plain {
  Doubles values;
  double value = 0;

  explicit Fill(int size) : values("primitives::values", size) {}
  void step() { Kokkos::deep_copy(values, ++value); }
  void check(std::int64_t steps) const {
    expect_each(values, [&](int /*i*/) { return static_cast<double>(steps); });
  }
};

/// Frees a View, and makes one that is set to zero.
struct Allocation : Plain {
  int size;
  Doubles values;

  explicit Allocation(int elements) : size(elements) {}

  void step() {
    values = Doubles();
    values = Doubles("primitives::allocated", size);
  }

  void check(std::int64_t /*steps*/) {
    expect(values.extent_int(0), size, "extent");
    Kokkos::deep_copy(values, 1.0);  // The next one is likely to get this memory.
    step();
    expect_each(values, [](int /*i*/) { return 0.0; });
  }
};

[[maybe_unused]] const bool added = [] {
  add_sized<DeepCopy>("deep_copy");
  add_sized<DeepCopyAcrossLayouts>("deep_copy_layouts");
  add_sized<Fill>("fill");
  add_sized<Allocation>("allocation");
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::primitives

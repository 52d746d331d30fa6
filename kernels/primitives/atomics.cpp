// Many threads updating the same memory.
#include "primitives/primitive.hpp"

// After common/kokkos.hpp, which must be the first to include Kokkos.
#include <Kokkos_ScatterView.hpp>

namespace lockstep::kernels::primitives {
namespace {

constexpr int updates_per_bin = 4;

/// Neighbours go to different bins, or one update would wait for the one before it.
class Histogram : public Plain {
 protected:
  explicit Histogram(int size) : size_(size), bins_("primitives::bins", size / updates_per_bin) {}

  void expect_updates(std::int64_t steps) const {
    expect_each(bins_, [&](int /*bin*/) { return static_cast<double>(updates_per_bin * steps); });
  }

  KOKKOS_FUNCTION int bin_of(int i) const { return i & (size_ / updates_per_bin - 1); }

  int size_;  ///< A power of two.
  Doubles bins_;
};

struct AtomicAdd : Histogram {
  explicit AtomicAdd(int size) : Histogram(size) {}
  KOKKOS_FUNCTION void operator()(int i) const { Kokkos::atomic_add(&bins_(bin_of(i)), 1.0); }
  void step() const { Kokkos::parallel_for("primitives::atomic_add", Range(0, size_), *this); }
  void check(std::int64_t steps) const { expect_updates(steps); }
};

struct AtomicSub : Histogram {
  explicit AtomicSub(int size) : Histogram(size) {}
  KOKKOS_FUNCTION void operator()(int i) const { Kokkos::atomic_sub(&bins_(bin_of(i)), 1.0); }
  void step() const { Kokkos::parallel_for("primitives::atomic_sub", Range(0, size_), *this); }
  void check(std::int64_t steps) const { expect_updates(-steps); }
};

/// Kokkos picks the method: atomics on a GPU, and a copy for each thread on a CPU.
class Scatter : public Histogram {
 public:
  explicit Scatter(int size) : Histogram(size), scattered_(bins_) {}

  KOKKOS_FUNCTION void operator()(int i) const { scattered_.access()(bin_of(i)) += 1.0; }

  void step() {
    scattered_.reset_except(bins_);
    Kokkos::parallel_for("primitives::scatter_view", Range(0, size_), *this);
    Kokkos::Experimental::contribute(bins_, scattered_);
  }

  void check(std::int64_t steps) const { expect_updates(steps); }

 private:
  Kokkos::Experimental::ScatterView<double*> scattered_;
};

[[maybe_unused]] const bool added = [] {
  add_sized<AtomicAdd>("atomic_add");
  add_sized<AtomicSub>("atomic_sub");
  add_sized<Scatter>("scatter_view");
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::primitives

// Views that are made or indexed inside a kernel. Each primitive sums the rows of one table.
#include "primitives/primitive.hpp"

// After common/kokkos.hpp, which must be the first to include Kokkos.
#include <Kokkos_DynRankView.hpp>

namespace lockstep::kernels::primitives {
namespace {

constexpr int columns = 4;
using Table = Kokkos::View<double**, Kokkos::LayoutRight>;

template <class View>
View patterned_table(int size) {
  View table("primitives::table", size / columns, columns);
  Kokkos::deep_copy(Doubles(table.data(), size), patterned("primitives::values", size));
  return table;
}

struct SubviewSum {
  Table table;

  KOKKOS_FUNCTION double operator()(int row) const {
    const auto values = Kokkos::subview(table, row, Kokkos::ALL());
    double sum = 0;
    for (int column = 0; column < columns; ++column) sum += values(column);
    return sum;
  }
};

/// Kokkos stops counting references inside a kernel, so these copies should cost next to nothing.
struct ViewCopySum {
  Table table;

  KOKKOS_FUNCTION double operator()(int row) const {
    double sum = 0;
    for (int column = 0; column < columns; ++column) {
      const Table copy = table;  // NOLINT(performance-unnecessary-copy-initialization)
      sum += copy(row, column);
    }
    return sum;
  }
};

struct DynRankSum {
  Kokkos::DynRankView<double, Kokkos::LayoutRight> table;

  KOKKOS_FUNCTION double operator()(int row) const {
    double sum = 0;
    for (int column = 0; column < columns; ++column) sum += table(row, column);
    return sum;
  }
};

template <class Sum>
class RowSums : public Plain {
 public:
  explicit RowSums(int size)
      : sum_{patterned_table<decltype(Sum::table)>(size)},
        sums_("primitives::sums", size / columns) {}

  KOKKOS_FUNCTION void operator()(int row) const { sums_(row) = sum_(row); }

  void step() const {
    Kokkos::parallel_for("primitives::row_sums", Range(0, sums_.extent_int(0)), *this);
  }

  void check(std::int64_t /*steps*/) const {
    expect_each(sums_, [](int row) {
      double sum = 0;
      for (int column = 0; column < columns; ++column) sum += pattern(row * columns + column);
      return sum;
    });
  }

 private:
  Sum sum_;
  Doubles sums_;
};

[[maybe_unused]] const bool added = [] {
  add_sized<RowSums<SubviewSum>>("subview");
  add_sized<RowSums<ViewCopySum>>("view_copy");
  add_sized<RowSums<DynRankSum>>("dyn_rank_view");
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::primitives

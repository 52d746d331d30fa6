// Starting kernels, sizing their blocks, and waiting for them.
#include <algorithm>

#include "common/launch_facts.hpp"
#include "primitives/primitive.hpp"

namespace lockstep::kernels::primitives {
namespace {

/// As near to an empty kernel as one whose answer can be checked. It holds no View to be copied.
struct Count {
  double* launches;

  KOKKOS_FUNCTION void operator()(int /*i*/) const { *launches += 1; }
};

struct Launch : Plain {
  Doubles launches;

  explicit Launch(int /*size*/) : launches("primitives::launches", 1) {}

  void step() const {
    Kokkos::parallel_for("primitives::launch", Kokkos::RangePolicy<>(0, 1), Count{launches.data()});
  }

  void check(std::int64_t steps) const {
    expect_each(launches, [&](int /*i*/) { return static_cast<double>(steps); });
  }
};

/// The timed fences have nothing to wait for. The check gives one something.
struct Fence : Plain {
  Kokkos::View<double, PinnedSpace> launches;

  explicit Fence(int /*size*/) : launches("primitives::launches") {}

  static void step() { Kokkos::fence(); }

  void check(std::int64_t /*steps*/) const {
    const double before = launches();
    Kokkos::parallel_for("primitives::launch", Kokkos::RangePolicy<>(0, 1), Count{launches.data()});
    step();
    expect(launches(), before + 1, "count");
  }
};

/// Each thread hands a token to its neighbour, time and again, which only works between barriers.
class TeamBarrier : public Plain {
 public:
  using Teams = Kokkos::TeamPolicy<Device>;
  static constexpr int handovers = 8;

  explicit TeamBarrier(int size)
      : team_size_(std::min(device_is_host ? 2 : 128, most_threads())),
        tokens_(patterned("primitives::tokens", size / handovers / team_size_ * team_size_)) {}

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    const int first = team.league_rank() * team_size_;
    for (int i = 0; i < handovers; ++i) {
      const double token = tokens_(first + (team.team_rank() + 1) % team_size_);
      team.team_barrier();
      tokens_(first + team.team_rank()) = token + 1;
      team.team_barrier();
    }
  }

  void step() const {
    Kokkos::parallel_for("primitives::team_barrier",
                         Teams(tokens_.extent_int(0) / team_size_, team_size_), *this);
  }

  void check(std::int64_t steps) const {
    const std::int64_t moves = handovers * steps;
    expect_each(tokens_, [&](int i) {
      const auto origin = static_cast<int>(i - i % team_size_ + (i + moves) % team_size_);
      return pattern(origin) + static_cast<double>(moves);
    });
  }

 private:
  int team_size_;
  Doubles tokens_;
};

/// Keeps many values alive at once. On a GPU, its registers decide the block size that Kokkos
/// picks, so a few more of them in Kokkos's own code can cost far more than their share.
struct ManyRegisters {
  static constexpr int width = 32;
  Doubles in;
  Doubles out;
  int rounds = 2;  ///< Not a constant, or the compiler would fold the loops.

  KOKKOS_FUNCTION void operator()(int row) const {
    const int rows = out.extent_int(0);
    Kokkos::Array<double, width> live;
    for (int k = 0; k < width; ++k) live[k] = in(k * rows + row);
    for (int round = 0; round < rounds; ++round) {
      const double first = live[0];
      for (int k = 0; k + 1 < width; ++k) live[k] += live[k + 1];
      live[width - 1] += first;
    }
    double sum = 0;
    for (int k = 0; k < width; ++k) sum += live[k];
    out(row) = sum;
  }
};

struct BlockSize {
  ManyRegisters kernel;

  explicit BlockSize(int size)
      : kernel{patterned("primitives::in", size),
               Doubles("primitives::out", size / ManyRegisters::width)} {}

  static Attributes describe() {
    return describe_launch<ManyRegisters>("primitives::ManyRegisters", {});
  }

  void step() const {
    Kokkos::parallel_for("primitives::block_size", Range(0, kernel.out.extent_int(0)), kernel);
  }

  void check(std::int64_t /*steps*/) const {
    const int rows = kernel.out.extent_int(0);
    expect_each(kernel.out, [&](int row) {
      double sum = 0;
      for (int k = 0; k < ManyRegisters::width; ++k) sum += pattern(k * rows + row);
      return sum * (1 << kernel.rounds);  // Each round doubles it.
    });
  }
};

[[maybe_unused]] const bool added = [] {
  add_unsized<Launch>("launch");
  add_unsized<Fence>("fence");
  add_sized<TeamBarrier>("team_barrier", {1024, 4096, 16777216});
  add_sized<BlockSize>("block_size");
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::primitives

#include "common/world.hpp"
#include "mpi/exchange.hpp"

namespace lockstep::kernels::mpi {
namespace {

class Collective : public Exchange {
 public:
  void describe(MeasureOptions& options) const override {
    options.attributes = {{"iteration", "call"}, {"unit", "us"}};
    options.barrier_before_each_step = true;  // Or one call would overlap the next.
  }

 protected:
  using Exchange::Exchange;
};

/// A sum of small whole numbers, which is exact in any order.
template <class Number>
class Allreduce : public Collective {
 public:
  Allreduce(Message message, MPI_Datatype type)
      : Collective(message, 1, {{0}}), type_(type), count_(bytes_ / int{sizeof(Number)}) {
    auto* terms = reinterpret_cast<Number*>(send_.on_host());
    for (int i = 0; i < count_; ++i) terms[i] = static_cast<Number>(term(world::rank(), i));
    send_.copy_from_host();
  }

  void step() override {
    MPI_Allreduce(send_slot(), receive_slot(), count_, type_, MPI_SUM, MPI_COMM_WORLD);
  }

 protected:
  std::string fault() const override {
    std::vector<int> sums(kinds);
    for (int rank = 0; rank < world::size(); ++rank) {
      for (int i = 0; i < kinds; ++i) sums[i] += term(rank, i);
    }
    const auto* found = reinterpret_cast<const Number*>(receive_.on_host());
    for (int i = 0; i < count_; ++i) {
      const auto right = static_cast<Number>(sums[i % kinds]);
      if (found[i] == right) continue;
      return "sum " + std::to_string(i) + " is " + std::to_string(found[i]) + ", not " +
             std::to_string(right);
    }
    return "";
  }

 private:
  static constexpr int kinds = 13;
  static int term(int rank, int index) { return 1 + (rank + index) % kinds; }

  MPI_Datatype type_;
  int count_;
};

/// Of floats, where one fits. Some MPIs saturate long sums of bytes, and others wrap them.
std::unique_ptr<Exchange> make_allreduce(Message message) {
  if (message.bytes >= 4) return std::make_unique<Allreduce<float>>(message, MPI_FLOAT);
  return std::make_unique<Allreduce<unsigned char>>(message, MPI_UNSIGNED_CHAR);
}

class Broadcast : public Collective {
 public:
  explicit Broadcast(Message message)
      : Collective(message, 1, std::vector<Origin>(world::rank() == 0 ? 0 : 1, {0})) {}

  void step() override { MPI_Bcast(slot_, bytes_, MPI_BYTE, 0, MPI_COMM_WORLD); }

  void describe(MeasureOptions& options) const override {
    Collective::describe(options);
    options.attributes["ranks"] = "unequal";  // The root is done long before the leaves.
  }

 private:
  unsigned char* slot_ = world::rank() == 0 ? send_slot() : receive_slot();
};

class AllToAll : public Collective {
 public:
  explicit AllToAll(Message message)
      : Collective(message, slots_for_all_ranks(message), slots_for_me()) {}

  void step() override {
    MPI_Alltoall(send_slot(), bytes_, MPI_BYTE, receive_slot(), bytes_, MPI_BYTE, MPI_COMM_WORLD);
  }

 private:
  static std::vector<Origin> slots_for_me() {
    std::vector<Origin> origins(world::size());
    for (int rank = 0; rank < world::size(); ++rank) origins[rank] = {rank, world::rank()};
    return origins;
  }
};

bool add_collectives() {
  add_curve("allreduce", make_allreduce);
  add_curve("broadcast", make<Broadcast>);
  add_curve("alltoall", make<AllToAll>);
  return true;
}

[[maybe_unused]] const bool collectives_added = add_collectives();

}  // namespace
}  // namespace lockstep::kernels::mpi

#include <array>

#include "common/world.hpp"
#include "mpi/exchange.hpp"

namespace lockstep::kernels::mpi {
namespace {

/// How many messages are under way at once.
constexpr int window = 64;

/// A rank's part in a pair. The lower rank leads.
struct Pairing {
  int peer = MPI_PROC_NULL;

  bool takes_part() const { return peer != MPI_PROC_NULL; }
  bool leads() const { return takes_part() && world::rank() < peer; }

  /// What comes to a rank that gets the first `count` slots of its peer.
  std::vector<Origin> slots(int count) const {
    std::vector<Origin> origins;
    for (int slot = 0; takes_part() && slot < count; ++slot) origins.push_back({peer, slot});
    return origins;
  }
};

/// If there are several hosts, launchers put these two on different ones.
Pairing first_with_last() {
  const int last = world::size() - 1;
  return {world::rank() % last == 0 ? last - world::rank() : MPI_PROC_NULL};
}

Pairing half_with_half() {
  const int pairs = world::size() / 2;
  return {world::rank() < 2 * pairs ? (world::rank() + pairs) % (2 * pairs) : MPI_PROC_NULL};
}

/// A blocking round trip, which is two iterations.
class PingPong : public Exchange {
 public:
  explicit PingPong(Message message)
      : Exchange(message, 1, first_with_last().slots(1)), count_(message.bytes) {}

  void step() override {
    if (!pair_.takes_part()) return;
    if (leads_) MPI_Send(send_slot(), count_, type_, pair_.peer, 0, MPI_COMM_WORLD);
    MPI_Recv(receive_slot(), count_, type_, pair_.peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (!leads_) MPI_Send(send_slot(), count_, type_, pair_.peer, 0, MPI_COMM_WORLD);
  }

  void describe(MeasureOptions& options) const override {
    options.attributes = {{"iteration", "message"}, {"unit", "us"}};
    options.iterations_per_step = 2;
    options.bystander = !pair_.takes_part();
  }

 protected:
  Pairing pair_ = first_with_last();
  bool leads_ = pair_.leads();
  int count_;
  MPI_Datatype type_ = MPI_BYTE;
};

/// The same with every other double of a buffer twice as long, as in one face of a grid.
class StridedPingPong : public PingPong {
 public:
  explicit StridedPingPong(Message message)
      : PingPong({2 * message.bytes, message.memory}), block_(std::min(message.bytes, 8)) {
    MPI_Type_vector(message.bytes / block_, block_, 2 * block_, MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
    count_ = 1;
  }
  StridedPingPong(const StridedPingPong&) = delete;
  StridedPingPong& operator=(const StridedPingPong&) = delete;
  ~StridedPingPong() override { MPI_Type_free(&type_); }

 protected:
  std::string fault() const override {
    for (std::size_t i = 0; i < receive_.size(); ++i) {
      const bool in_gap = (i & static_cast<std::size_t>(block_)) != 0;
      if (receive_.on_host()[i] == (in_gap ? 0 : content({pair_.peer}, i))) continue;
      return "byte " + std::to_string(i) + (in_gap ? ", in a gap, was written" : " is wrong");
    }
    return "";
  }

 private:
  int block_;
};

/// A window of messages from the leader, and one byte back once all have come.
class Stream : public Exchange {
 public:
  explicit Stream(Message message, Pairing pair = first_with_last())
      : Exchange(message, 1, pair.slots(pair.leads() ? 0 : 1)), pair_(pair) {}

  void step() override {
    if (!pair_.takes_part()) return;
    for (MPI_Request& request : requests_) {
      if (leads_) {
        MPI_Isend(send_slot(), bytes_, MPI_BYTE, pair_.peer, 0, MPI_COMM_WORLD, &request);
      } else {
        MPI_Irecv(receive_slot(), bytes_, MPI_BYTE, pair_.peer, 0, MPI_COMM_WORLD, &request);
      }
    }
    MPI_Waitall(window, requests_.data(), MPI_STATUSES_IGNORE);
    char receipt = 0;
    if (leads_) {
      MPI_Recv(&receipt, 1, MPI_CHAR, pair_.peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      MPI_Send(&receipt, 1, MPI_CHAR, pair_.peer, 1, MPI_COMM_WORLD);
    }
  }

  void describe(MeasureOptions& options) const override {
    options.attributes = {{"iteration", "message"}, {"unit", "MB/s"}};
    options.iterations_per_step = window;
    options.bystander = !pair_.takes_part();
  }

 private:
  Pairing pair_;
  bool leads_ = pair_.leads();
  std::array<MPI_Request, window> requests_{};
};

/// A stream in each of as many pairs as there are.
class ManyStreams : public Stream {
 public:
  explicit ManyStreams(Message message) : Stream(message, half_with_half()) {}

  void describe(MeasureOptions& options) const override {
    Stream::describe(options);
    options.attributes["unit"] = "messages/s";
    options.attributes["streams"] = std::to_string(world::size() / 2);
  }
};

/// A window each way at once, through one slot or through a slot for each message.
template <int Slots>
class TwoWayStream : public Exchange {
 public:
  explicit TwoWayStream(Message message)
      : Exchange(message, first_with_last().takes_part() ? Slots : 0,
                 first_with_last().slots(Slots)) {}

  void step() override {
    if (!pair_.takes_part()) return;
    MPI_Request* request = requests_.data();
    for (int i = 0; i < window; ++i) {
      MPI_Irecv(receive_slot(i % Slots), bytes_, MPI_BYTE, pair_.peer, 0, MPI_COMM_WORLD,
                request++);
    }
    for (int i = 0; i < window; ++i) {
      MPI_Isend(send_slot(i % Slots), bytes_, MPI_BYTE, pair_.peer, 0, MPI_COMM_WORLD, request++);
    }
    MPI_Waitall(2 * window, requests_.data(), MPI_STATUSES_IGNORE);
  }

  void describe(MeasureOptions& options) const override {
    options.attributes = {{"iteration", "message"}, {"unit", "MB/s"}};
    options.iterations_per_step = 2 * window;
    options.bystander = !pair_.takes_part();
  }

 private:
  Pairing pair_ = first_with_last();
  std::array<MPI_Request, 2 * window> requests_{};
};

bool add_point_to_point() {
  add_curve("latency", make<PingPong>);
  add_curve("bandwidth", make<Stream>);
  add_curve("bidirectional", make<TwoWayStream<1>>);
  add_curve("bidirectional_many", make<TwoWayStream<window>>, 256 << 10);  // 32 MiB a rank
  add_curve("message_rate", make<ManyStreams>);
  add_curve("strided", make<StridedPingPong>);
  return true;
}

[[maybe_unused]] const bool point_to_point_added = add_point_to_point();

}  // namespace
}  // namespace lockstep::kernels::mpi

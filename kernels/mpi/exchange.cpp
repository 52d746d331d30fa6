#include "mpi/exchange.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "common/world.hpp"

namespace lockstep::kernels::mpi {
namespace {

/// A prime, so that no piece that a transport cuts a message into looks like another.
constexpr std::size_t period = 65521;

/// One period of an origin's bytes.
const unsigned char* period_of(Origin origin) {
  static const std::vector<unsigned char> twice = [] {
    std::minstd_rand random;
    std::vector<unsigned char> bytes(2 * period);
    for (std::size_t i = 0; i < period; ++i) bytes[i] = bytes[i + period] = 1 + random() % 255;
    return bytes;
  }();
  return twice.data() + (std::size_t{251} * origin.rank + origin.slot) % period;
}

void time_exchange(benchmark::State& state, const MakeExchange& make, Message message) {
  if (world::size() < 2) throw Skip("it needs 2 ranks or more; add --launcher 'mpiexec -n 2'");
  if (message.memory == Memory::device && !world::gpu_awareness().aware) {
    throw Skip("this MPI takes no device buffers: " + world::gpu_awareness().reason);
  }
  const std::unique_ptr<Exchange> exchange = make(message);
  MeasureOptions options;
  options.threshold = 0.05;
  options.turn_seconds = 0.001;
  options.synchronize = [] {};  // MPI has finished with a buffer when it returns.
  Kokkos::fence();
  exchange->describe(options);
  bool stepped = false;
  const auto step = [&] {
    exchange->step();
    stepped = true;
  };
  options.verify = [&] {
    if (!stepped) step();
    exchange->verify();
  };
  measure(state, step, options);
}

}  // namespace

Exchange::Exchange(Message message, int send_slots, std::vector<Origin> expected)
    : bytes_(message.bytes),
      send_(offset_of(send_slots), message.memory),
      receive_(offset_of(static_cast<int>(expected.size())), message.memory),
      expected_(std::move(expected)) {
  const auto size = static_cast<std::size_t>(bytes_);
  for (int slot = 0; slot < send_slots; ++slot) {
    for (std::size_t done = 0; done < size; done += period) {
      std::memcpy(send_.on_host() + offset_of(slot) + done, period_of({world::rank(), slot}),
                  std::min(period, size - done));
    }
  }
  send_.copy_from_host();
}

void Exchange::verify() {
  const auto inspect = [this] {
    MPI_Barrier(MPI_COMM_WORLD);  // A one-sided transfer is complete only where it began.
    receive_.copy_to_host();
    const std::string found = fault();
    const auto witness = static_cast<int>(world::max(found.empty() ? -1 : world::rank()));
    if (witness < 0) return;
    std::vector<char> text(found.begin(), found.end());
    text.resize(256);
    MPI_Bcast(text.data(), static_cast<int>(text.size()) - 1, MPI_CHAR, witness, MPI_COMM_WORLD);
    throw std::runtime_error("on rank " + std::to_string(witness) + ", " + text.data());
  };
  inspect();
  // The first step's bytes would hide any number of steps that brought none.
  std::memset(receive_.on_host(), 0, receive_.size());
  receive_.copy_from_host();
  MPI_Barrier(MPI_COMM_WORLD);
  step();
  inspect();
}

std::string Exchange::fault() const {
  const auto size = static_cast<std::size_t>(bytes_);
  const unsigned char* found = receive_.on_host();
  for (const Origin& origin : expected_) {
    for (std::size_t done = 0; done < size; done += period) {
      if (std::memcmp(found + done, period_of(origin), std::min(period, size - done)) == 0)
        continue;
      while (found[done] == content(origin, done)) ++done;
      return "byte " + std::to_string(done) + " from rank " + std::to_string(origin.rank) + " is " +
             std::to_string(found[done]) + ", not " + std::to_string(content(origin, done));
    }
    found += size;
  }
  return "";
}

unsigned char Exchange::content(Origin origin, std::size_t index) {
  return period_of(origin)[index % period];
}

int slots_for_all_ranks(Message message) {
  constexpr std::int64_t most = 128 << 20;
  if (std::int64_t{message.bytes} * world::size() > most) {
    throw Skip("on " + std::to_string(world::size()) + " ranks, a buffer would be over 128 MiB");
  }
  return world::size();
}

void add_curve(const std::string& name, const MakeExchange& make, int largest_normal) {
  for (const Memory memory : {Memory::host, Memory::device}) {
    const bool device = memory == Memory::device;
    for (int bytes = 1; bytes <= largest_message; bytes *= 2) {
      // On a host back end, device buffers would only measure the same thing again.
      const bool large = bytes > largest_normal || (device && device_is_host);
      add_case(
          "mpi/" + name + (device ? "/buffers:device" : "") + "/bytes:" + std::to_string(bytes),
          [=](benchmark::State& state) {
            time_exchange(state, make, {bytes, memory});
          },
          large ? Size::large : Size::normal);
    }
  }
}

}  // namespace lockstep::kernels::mpi

#include <dlfcn.h>

#include <array>
#include <lockstep/mpi.hpp>

#include "common/world.hpp"
#include "mpi/exchange.hpp"

namespace lockstep::kernels::mpi {
namespace {

enum class Access { put, get };

bool is_open_mpi_on_ucx() {
  return mpi_library().rfind("Open MPI", 0) == 0 &&
         world::max(::dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD) == nullptr ? 0 : 1) > 0;
}

/// Every rank puts to, or gets from, every other, and flushes. No rank waits for another's step.
template <Access Way>
class AllPairs : public Exchange {
 public:
  explicit AllPairs(Message message) : Exchange(message, 1, others(message)) {
    if (message.memory == Memory::device && device_is_cuda && is_open_mpi_on_ucx()) {
      throw Skip("Open MPI has no one-sided calls on CUDA memory with UCX");
    }
    const Buffer& exposed = Way == Access::put ? receive_ : send_;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    const int status = MPI_Win_create(exposed.data(), static_cast<MPI_Aint>(exposed.size()), bytes_,
                                      MPI_INFO_NULL, MPI_COMM_WORLD, &window_);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    if (status != MPI_SUCCESS) {
      std::array<char, MPI_MAX_ERROR_STRING> text{};
      int length = 0;
      MPI_Error_string(status, text.data(), &length);
      throw Skip(std::string("MPI cannot create a window on this transport: ") + text.data());
    }
    MPI_Win_lock_all(0, window_);
  }
  AllPairs(const AllPairs&) = delete;
  AllPairs& operator=(const AllPairs&) = delete;
  ~AllPairs() override {
    MPI_Win_unlock_all(window_);
    MPI_Win_free(&window_);
  }

  void step() override {
    for (int slot = 0; slot < ranks_ - 1; ++slot) {
      if constexpr (Way == Access::put) {
        MPI_Put(send_slot(), bytes_, MPI_BYTE, (rank_ + 1 + slot) % ranks_, slot, bytes_, MPI_BYTE,
                window_);
      } else {
        MPI_Get(receive_slot(slot), bytes_, MPI_BYTE, (rank_ + ranks_ - 1 - slot) % ranks_, 0,
                bytes_, MPI_BYTE, window_);
      }
    }
    MPI_Win_flush_all(window_);
  }

  void describe(MeasureOptions& options) const override {
    options.attributes = {{"iteration", "message"}, {"unit", "MB/s"}};
    options.iterations_per_step = ranks_ - 1;
  }

 private:
  /// From the nearest rank below, downwards, so that no two ranks start at the same one.
  static std::vector<Origin> others(Message message) {
    const int ranks = slots_for_all_ranks(message);
    std::vector<Origin> origins(ranks - 1);
    for (int slot = 0; slot < ranks - 1; ++slot) {
      origins[slot] = {(world::rank() + ranks - 1 - slot) % ranks};
    }
    return origins;
  }

  int rank_ = world::rank();
  int ranks_ = world::size();
  MPI_Win window_ = MPI_WIN_NULL;
};

bool add_one_sided() {
  add_curve("put", make<AllPairs<Access::put>>);
  add_curve("get", make<AllPairs<Access::get>>);
  return true;
}

[[maybe_unused]] const bool one_sided_added = add_one_sided();

}  // namespace
}  // namespace lockstep::kernels::mpi

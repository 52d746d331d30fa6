#include "mpi/buffer.hpp"

#include <cstdint>
#include <cstring>
#include <utility>

namespace lockstep::kernels::mpi {

Buffer::Buffer(std::size_t bytes, Memory memory) : size_(bytes) {
  constexpr std::size_t page = 4096;  // As in OSU. Where a message starts changes what it costs.
  const std::size_t count = bytes / sizeof(double) + 1;
  pages_ = decltype(pages_)(Kokkos::view_alloc(Kokkos::WithoutInitializing, "mpi::host"),
                            count + page / sizeof(double));
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(pages_.data()) % page / sizeof(double);
  host_ = Kokkos::subview(pages_, std::make_pair(gap, gap + count));
  // Not by Kokkos, whose threads would then spin beside the first messages.
  std::memset(host_.data(), 0, count * sizeof(double));

  if (memory == Memory::device) device_ = Doubles("mpi::device", count);
  on_host_ = reinterpret_cast<unsigned char*>(host_.data());
  data_ = memory == Memory::device ? reinterpret_cast<unsigned char*>(device_.data()) : on_host_;
}

void Buffer::copy_from_host() const {
  if (data_ != on_host_) Kokkos::deep_copy(device_, host_);
}

void Buffer::copy_to_host() const {
  if (data_ != on_host_) Kokkos::deep_copy(host_, device_);
}

}  // namespace lockstep::kernels::mpi

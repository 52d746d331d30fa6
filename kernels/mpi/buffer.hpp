#pragma once

#include <cstddef>

#include "common/kokkos.hpp"

namespace lockstep::kernels::mpi {

enum class Memory { host, device };

/// Zeroed bytes for MPI, with a copy on the host to write and to check them in.
class Buffer {
 public:
  Buffer(std::size_t bytes, Memory memory);

  std::size_t size() const { return size_; }

  /// What MPI is given.
  unsigned char* data() const { return data_; }

  /// The host's copy. For host memory it is the buffer itself, and the two copies do nothing.
  unsigned char* on_host() const { return on_host_; }
  void copy_from_host() const;
  void copy_to_host() const;

 private:
  std::size_t size_;
  Kokkos::View<double*, Kokkos::HostSpace> pages_;
  Kokkos::View<double*, Kokkos::HostSpace> host_;
  Doubles device_;
  unsigned char* on_host_;
  unsigned char* data_;
};

}  // namespace lockstep::kernels::mpi

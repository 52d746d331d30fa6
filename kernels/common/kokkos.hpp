#pragma once

// The kernels' one way in to Kokkos. Whatever differs between its versions belongs here.

#include <cstdint>  // First: Kokkos 3 relies on it without including it.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <string>
#include <vector>

#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION / 10000 == 4
/// Kokkos calls this misspelt function for DesiredOccupancy, from a commit after 4.1 until
/// after 4.2.
template <class Kernel>
cudaError_t cudaFuncSetAttributes(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(kernel, attribute, value);
}
#endif

namespace lockstep::kernels {

#if KOKKOS_VERSION >= 30700
namespace math = ::Kokkos;
#else
namespace math = ::Kokkos::Experimental;
#endif

using Device = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Device, Kokkos::IndexType<int>>;

inline constexpr bool device_is_host =
    static_cast<bool>(Kokkos::SpaceAccessibility<Device, Kokkos::HostSpace>::accessible);

#ifdef KOKKOS_ENABLE_CUDA
inline constexpr bool device_is_cuda = true;
#else
inline constexpr bool device_is_cuda = false;
#endif

#ifdef KOKKOS_ENABLE_HIP
inline constexpr bool device_is_hip = true;
#else
inline constexpr bool device_is_hip = false;
#endif

/// The other back ends, SYCL among them, ignore them.
inline constexpr bool device_takes_launch_bounds = device_is_cuda || device_is_hip;

/// Host memory that the device copies to and from at full speed.
#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using PinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

using Doubles = Kokkos::View<double*>;
using Indices = Kokkos::View<int*>;

/// "4.7.1"
inline std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

inline int most_threads() {
  return Device().concurrency();  // NOLINT(*-static-accessed-*): static only in Kokkos 3.
}

/// Kokkos::realloc, but with no zeroing, so that a host spends no memory on rows that stay unused.
template <class View, class... Extents>
void replace(View& view, Extents... extents) {
  const std::string label = view.label();
  view = View();
  view = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), extents...);
}

/// Gives `view` at least `rows` rows, with room to grow. Its content is lost if it has to grow.
template <class View>
void reserve(View& view, int rows) {
  if (view.extent_int(0) < rows) replace(view, rows + rows / 4);
}

template <class View>
auto to_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

template <class T>
Kokkos::View<T*> to_device(const std::string& label, const std::vector<T>& values) {
  Kokkos::View<T*> view(label, values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(
                              values.data(), values.size()));
  return view;
}

}  // namespace lockstep::kernels

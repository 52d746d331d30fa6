#pragma once

#include "common/kokkos.hpp"

namespace lockstep::kernels::tersoff {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  KOKKOS_FUNCTION double& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  KOKKOS_FUNCTION double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
};

KOKKOS_FORCEINLINE_FUNCTION Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

KOKKOS_FORCEINLINE_FUNCTION Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

KOKKOS_FORCEINLINE_FUNCTION Vec3 operator*(double factor, const Vec3& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

KOKKOS_FORCEINLINE_FUNCTION double dot(const Vec3& a, const Vec3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

KOKKOS_FORCEINLINE_FUNCTION double norm(const Vec3& a) {
  return math::sqrt(dot(a, a));
}

/// One vector an atom, with its components side by side.
using Vectors = Kokkos::View<double* [3], Kokkos::LayoutRight>;

template <class View>
KOKKOS_FORCEINLINE_FUNCTION Vec3 load(const View& view, int i) {
  return {view(i, 0), view(i, 1), view(i, 2)};
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION void store(const View& view, int i, const Vec3& value) {
  view(i, 0) = value.x;
  view(i, 1) = value.y;
  view(i, 2) = value.z;
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION void add(const View& view, int i, const Vec3& value) {
  view(i, 0) += value.x;
  view(i, 1) += value.y;
  view(i, 2) += value.z;
}

/// A message buffer, read as rows of `width` numbers.
struct Rows {
  Doubles buffer;
  int width;

  KOKKOS_FUNCTION double& operator()(int row, int column) const {
    return buffer(row * width + column);
  }
};

}  // namespace lockstep::kernels::tersoff

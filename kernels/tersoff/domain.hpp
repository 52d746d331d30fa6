#pragma once

#include "common/decomposition.hpp"
#include "tersoff/vec3.hpp"

namespace lockstep::kernels::tersoff {

/// This rank's brick of a periodic cube.
class Domain {
 public:
  explicit Domain(double box_length) : box_length_(box_length) {}

  double box_length() const { return box_length_; }
  double width(int axis) const { return box_length_ / ranks_.grid()[axis]; }

  /// The brick's lower (sign -1) or upper (+1) face. Two ranks get the same number for theirs.
  double face(int axis, int sign) const {
    return box_length_ * (ranks_.position()[axis] + (sign > 0 ? 1 : 0)) / ranks_.grid()[axis];
  }

  bool owns(const Vec3& position) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (position[axis] < face(axis, -1) || position[axis] >= face(axis, 1)) return false;
    }
    return true;
  }

  world::Route route(int axis, int sign) const { return ranks_.route(axis, sign); }

  /// What to add to a position that is sent through a face, in case that is the box's too.
  Vec3 wrap(int axis, int sign) const {
    Vec3 shift;
    if (ranks_.position()[axis] == (sign > 0 ? ranks_.grid()[axis] - 1 : 0)) {
      shift[axis] = -sign * box_length_;
    }
    return shift;
  }

 private:
  Decomposition ranks_;
  double box_length_;
};

}  // namespace lockstep::kernels::tersoff

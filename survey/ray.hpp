// A segment, or a cylinder about it, for slab tests against the boxes of a BVH.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree::survey {

class Ray {
 public:
  Ray(Vec3 start, Vec3 way, double radius = 0) {
    const Vec3 along = unit(way);
    for (int axis = 0; axis < 3; ++axis) {
      const double girth = radius * sqrt(max(1 - square(along[axis]), 0.0)) + 1e-7;
      inverse_[axis] = 1 / (way[axis] == 0 ? 1e-200 : way[axis]);
      high_[axis] = start[axis] + girth, low_[axis] = start[axis] - girth;
    }
  }

  // The test is conservative: it may accept a box that is missed, but never the reverse.
  bool meets(const Box& box) const {
    const Vec3 one = each_product(box.low - high_, inverse_),
               other = each_product(box.high - low_, inverse_);
    const Vec3 in = each_min(one, other), out = each_max(one, other);
    return max(max(in.x, in.y), max(in.z, 0.0)) <= min(min(out.x, out.y), min(out.z, 1.0));
  }

 private:
  Vec3 low_, high_;  // around the start
  Vec3 inverse_;
};

}  // namespace scree::survey

// The velocity of air or water on a regular grid, which drives erosion and blows on grains.
#pragma once

#include <vector>

#include "scree/physics/vector.hpp"

namespace scree::erosion {

struct FlowView {
  // The velocity outside the box, and where the nodes have none.
  Vec3 elsewhere;
  Box box;
  int nodes[3];
  const float* velocities;

  SCREE_INLINE Vec3 place_of(int node) const {
    Vec3 share;
    for (int axis = 0; axis < 3; node /= nodes[axis++])
      share[axis] = node % nodes[axis] / max(nodes[axis] - 1.0, 1.0);
    return box.low + each_product(box.size(), share);
  }

  // Interpolates trilinearly between those nodes that have a velocity.
  SCREE_INLINE Vec3 at(Vec3 point) const {
    if (nodes[2] == 1) point.z = box.low.z;
    if (nodes[0] == 0 || !box.contains(point)) return elsewhere;
    int first[3];
    double share[3];
    for (int axis = 0; axis < 3; ++axis) {
      const double place =
          nodes[axis] == 1 ? 0
                           : (point[axis] - box.low[axis]) / box.size()[axis] * (nodes[axis] - 1);
      first[axis] = static_cast<int>(place);
      share[axis] = place - first[axis];
    }
    Vec3 sum;
    double weights = 0;
    for (int corner = 0; corner < 8; ++corner) {
      double weight = 1;
      int node = 0;
      for (int axis = 2; axis >= 0; --axis) {
        const int step = corner >> axis & 1;
        weight *= step == 1 ? share[axis] : 1 - share[axis];
        node = node * nodes[axis] + first[axis] + step;
      }
      if (weight == 0) continue;
      const float* velocity = velocities + 3 * node;
      if (!(velocity[0] < kInfinity)) continue;
      sum += weight * Vec3{velocity[0], velocity[1], velocity[2]};
      weights += weight;
    }
    return weights > 0 ? sum / weights : elsewhere;
  }
};

// Velocities in m/s at the nodes of a box, with x running fastest and then y. A field with one
// layer of nodes holds at any height.
struct FlowField {
  Box box;
  int nodes[3] = {};
  std::vector<float> velocities;  // three at each node; NaN where there is none

  bool empty() const { return velocities.empty(); }
  // `copy` holds the velocities where the view will be used.
  FlowView view(Vec3 elsewhere, const float* copy) const {
    return {elsewhere, box, {nodes[0], nodes[1], nodes[2]}, copy};
  }
};

}  // namespace scree::erosion

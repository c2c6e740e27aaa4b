// The plane that a flow probe without a line counts at. It is the middle plane of a box, across its
// thinnest side.
#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree {

// The box, about a local origin.
inline Box flow_plane(const Probe& probe, const Scene& scene, Vec3 origin) {
  Box box = probe.box.shifted(-origin);
  if (scene.domain && scene.domain->plane_strain) box.low.y = -kInfinity, box.high.y = kInfinity;
  return box;
}

// Returns 1 for a move through the plane towards +x, +y or down, -1 for a move back, or else 0.
SCREE_INLINE int crossing_sign(const Box& box, Vec3 from, Vec3 to) {
  const int axis = longest_axis(-box.size());
  const double level = 0.5 * (box.low[axis] + box.high[axis]);
  if ((from[axis] < level) == (to[axis] < level)) return 0;
  const int sign = (to[axis] > from[axis]) == (axis == 2) ? -1 : 1;
  to[axis] = level;
  return box.contains(to) ? sign : 0;
}

}  // namespace scree

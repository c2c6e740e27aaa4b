// What the narrow phase reports: a place where two shapes touch, or soon may.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

struct ContactPoint {
  Vec3 point;
  Vec3 normal;  // The contact pushes the first shape along it.
  double gap;   // m; negative where the shapes overlap
};

// How far the narrow phase looks for contacts that are not yet closed.
struct ContactMargin {
  double margin;  // m; wider gaps are not reported
  double skin;    // m; narrower gaps count as closed
  double slope;   // How far a feature may move sideways while it closes its gap, over that gap.

  // The distance by which a feature may miss a face or an edge, and still be reported.
  SCREE_INLINE double slack(double gap) const { return skin + (gap < 0 ? -2 * gap : slope * gap); }
};

}  // namespace scree

// The places where two shapes touch, or soon may.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

struct ContactPoint {
  Vec3 point;
  Vec3 normal;  // pushes the first shape
  double gap;   // m; negative where they overlap
};

// How far to look.
struct ContactMargin {
  double margin;  // m; wider gaps are not reported
  double skin;    // m; narrower gaps count as closed
  double flare;   // how far a feature may move sideways while it closes its gap, over that gap

  // By how much a feature may miss a face or an edge and still be reported.
  SCREE_INLINE double slack(double gap) const { return skin + (gap < 0 ? -2 * gap : flare * gap); }
};

}  // namespace scree

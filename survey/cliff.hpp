// A synthetic cliff of blocks between three sets of joints, before and after some have fallen. What
// a survey should find on it is known exactly.
#pragma once

#include <cstdint>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::survey {

struct CliffPlan {
  std::array<Vec3, 3> normals;
  Vec3 spacings;         // m
  double width, height;  // m
  double slope;          // degrees
  Box fall;
  std::int64_t seed;
};

struct Cliff {
  TriangleMesh before, after;  // the second has a cone of the fallen volume on its ground
  Box window;                  // outside it, the meshes end raggedly
  double fallen = 0;           // m3
};

Cliff make_cliff(const CliffPlan& plan);

}  // namespace scree::survey

// Orients the normals of a point cloud, so that they agree with their neighbours.
#pragma once

#include "scree/survey/point_cloud.hpp"

namespace scree::survey {

// Two points whose normals agree if the weight is positive, and the more surely the larger it is.
struct OrientationVote {
  int a = 0, b = 0;
  float weight = 0;
};

OrientationVote vote_of(int a, int b, Vec3 way, Vec3 normal_a, Vec3 normal_b);

// Returns the connected piece of each point, as the index of one point in it. Which way a whole
// piece faces is left to chance.
std::vector<int> orient_normals(std::vector<OrientationVote> votes, std::span<Vec3> normals);

}  // namespace scree::survey

// Divides blocks among ranks by place, by cutting them in two again and again.
#pragma once

#include <span>
#include <vector>

#include "scree/physics/vector.hpp"

namespace scree {

// All doubles, so that the ranks can add up what each knows.
struct WeightedPoint {
  Vec3 position;
  double radius = 0;
  // The ranks wait for each other after both kinds of work, so each must be even by itself.
  double body_work = 0, contact_work = 0;
};

// The rank of each.
std::vector<int> recursive_bisection(std::span<const WeightedPoint> points, int ranks);

}  // namespace scree

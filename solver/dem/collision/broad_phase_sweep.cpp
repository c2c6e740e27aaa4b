#include "scree/solver/dem/collision/broad_phase_sweep.hpp"

#include <algorithm>

namespace scree::dem {

void sweep_and_prune(std::vector<Sphere>& spheres, std::vector<BlockPair>& pairs) {
  Box box;
  for (const Sphere& sphere : spheres) box.include(sphere.centre);
  const int axis = longest_axis(box.size());
  const auto start = [axis](const Sphere& sphere) {
    return std::pair(sphere.centre[axis] - sphere.radius, sphere.id);
  };
  std::ranges::sort(spheres, {}, start);
  pairs.clear();
  for (auto a = spheres.begin(); a != spheres.end(); ++a) {
    for (auto b = a + 1; b != spheres.end() && start(*b).first <= a->centre[axis] + a->radius;
         ++b) {
      if (norm_squared(a->centre - b->centre) <= square(a->radius + b->radius)) {
        pairs.push_back({min(a->id, b->id), max(a->id, b->id)});
      }
    }
  }
}

}  // namespace scree::dem

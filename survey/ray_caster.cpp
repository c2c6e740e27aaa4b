#include "scree/survey/ray_caster.hpp"

#include <algorithm>

#include "scree/survey/ray.hpp"

namespace scree::survey {

// Tests on which side the line passes the three edges, so that it cannot slip between triangles.
bool RayCaster::pierces(int triangle, Vec3 start, Vec3 way) const {
  const auto corner = [&](int k) { return mesh_.vertices[mesh_.triangles[triangle][k]] - start; };
  const Vec3 a = corner(0), b = corner(1), c = corner(2);
  const double u = dot(way, cross(b, c)), v = dot(way, cross(c, a)), w = dot(way, cross(a, b));
  if (std::min({u, v, w}) < 0 && std::max({u, v, w}) > 0) return false;
  const double share = dot(a, cross(b, c)) / (u + v + w);
  return share > 0 && share < 1;
}

bool RayCaster::is_occluded(Vec3 start, Vec3 way) const {
  const Ray ray(start, way);
  bool is_hit = false;
  bvh_.view().each_leaf([&](const Box& box) { return !is_hit && ray.meets(box); },
                        [&](int first, int end) {
                          for (int item = first; item < end && !is_hit; ++item)
                            is_hit = pierces(bvh_.order[item], start, way);
                        });
  return is_hit;
}

}  // namespace scree::survey

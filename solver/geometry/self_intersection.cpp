#include "scree/solver/geometry/self_intersection.hpp"

#include <tuple>

#include "scree/physics/triangle.hpp"
#include "scree/solver/geometry/bvh.hpp"

namespace scree {
namespace {

// Where an edge of one triangle passes through another. Merely touching does not count.
std::optional<Vec3> pierces(const Triangle& piercing, const Triangle& pierced, double tolerance) {
  for (int k = 0; k < 3; ++k) {
    const Segment edge = piercing.edge(k);
    const double from = pierced.height(edge.from), to = pierced.height(edge.to);
    if (min(from, to) > -tolerance || max(from, to) < tolerance) continue;
    if (const Vec3 point = edge.at(from / (from - to)); pierced.beyond(point) <= 0) return point;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Vec3> find_self_intersection(const TriangleMesh& mesh) {
  const double tolerance = 1e-5 * norm(mesh.bounds().size());
  const Bvh tree = bvh_of(mesh, 4);
  const auto triangle = [&](int t) { return std::apply(triangle_of, mesh.corners(t)); };
  std::optional<Vec3> point;
  for (int t = 0; t < mesh.triangle_count() && !point; ++t) {
    const Box box = bounds_of(mesh.corners(t));
    tree.view().each_near(box, [&](int item) {
      const int other = tree.order[item];
      if (!point && other != t && box.meets(bounds_of(mesh.corners(other))))
        point = pierces(triangle(t), triangle(other), tolerance);
    });
  }
  return point;
}

}  // namespace scree

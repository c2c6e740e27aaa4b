#include "scree/solver/geometry/self_intersection.hpp"

#include <algorithm>

#include "scree/physics/segment.hpp"

namespace scree {
namespace {

// Touching, to within the tolerance, is no crossing.
std::optional<Vec3> pierces(const TriangleMesh& mesh, int piercing, int pierced, double tolerance) {
  const auto side = [&](int t, int k) {
    return Segment{mesh.vertices[mesh.triangles[t][k]],
                   mesh.vertices[mesh.triangles[t][(k + 1) % 3]]};
  };
  const Vec3 normal = unit(mesh.area_vector(pierced)), corner = side(pierced, 0).from;
  for (int k = 0; k < 3; ++k) {
    const Segment edge = side(piercing, k);
    const double from = dot(normal, edge.from - corner), to = dot(normal, edge.to - corner);
    if (min(from, to) > -tolerance || max(from, to) < tolerance) continue;
    const Vec3 point = edge.at(from / (from - to));
    const auto beyond = [&](int s) { return side(pierced, s).beyond(point, normal); };
    if (max(max(beyond(0), beyond(1)), beyond(2)) <= 0) return point;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Vec3> find_self_intersection(const TriangleMesh& mesh) {
  const Vec3 size = mesh.bounds().size();
  const int axis = longest_axis(size);
  const double tolerance = 1e-5 * norm(size);
  std::vector<std::pair<Box, int>> boxes(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    boxes[t].second = t;
    for (const int corner : mesh.triangles[t]) boxes[t].first.include(mesh.vertices[corner]);
  }
  std::ranges::sort(boxes, {}, [axis](const auto& item) { return item.first.low[axis]; });
  for (auto a = boxes.begin(); a != boxes.end(); ++a) {
    for (auto b = a + 1; b != boxes.end() && b->first.low[axis] <= a->first.high[axis]; ++b) {
      if (!a->first.meets(b->first)) continue;
      if (const auto point = pierces(mesh, a->second, b->second, tolerance)) return point;
      if (const auto point = pierces(mesh, b->second, a->second, tolerance)) return point;
    }
  }
  return std::nullopt;
}

}  // namespace scree

#include "scree/solver/geometry/polyhedron.hpp"

#include <algorithm>

#include "scree/solver/geometry/mass_properties.hpp"

namespace scree {
namespace {

bool lies_over(const ConvexPolyhedron& hull, const HullFace& face, Vec3 point) {
  for (int k = 0; k < face.count; ++k) {
    const Vec3 from = hull.vertices[hull.corners[face.first + k]];
    const Vec3 to = hull.vertices[hull.corners[face.first + (k + 1) % face.count]];
    if (dot(cross(to - from, point - from), face.normal) < 0) return false;
  }
  return true;
}

}  // namespace

ConvexPolyhedron transformed(ConvexPolyhedron hull, double factor, Vec3 shift) {
  for (Vec3& vertex : hull.vertices) vertex = factor * vertex + shift;
  for (HullFace& face : hull.faces) face.offset = factor * face.offset + dot(face.normal, shift);
  return hull;
}

TriangleMesh surface_of(const ConvexPolyhedron& hull) {
  TriangleMesh surface{hull.vertices, {}};
  for (const HullFace& face : hull.faces) {
    const int* corner = &hull.corners[face.first];
    for (int k = 2; k < face.count; ++k)
      surface.triangles.push_back({corner[0], corner[k - 1], corner[k]});
  }
  return surface;
}

double least_width(const ConvexPolyhedron& hull) {
  std::vector<std::vector<int>> neighbours(hull.vertices.size());
  for (const HullEdge& edge : hull.edges) {
    neighbours[edge.from].push_back(edge.to);
    neighbours[edge.to].push_back(edge.from);
  }
  double width = kInfinity;
  int deepest = 0;
  for (const HullFace& face : hull.faces) {
    // On a convex shape, walking downhill along edges ends at the lowest vertex.
    const auto height = [&](int vertex) { return face.height(hull.vertices[vertex]); };
    for (;;) {
      const int next = *std::ranges::min_element(neighbours[deepest], {}, height);
      if (height(next) >= height(deepest)) break;
      deepest = next;
    }
    // Merged faces are not quite plane, so the walk can stall on one. Confirm a new record.
    if (-height(deepest) >= width * (1 - 1e-12)) continue;
    double depth = 0;
    for (const Vec3& vertex : hull.vertices) depth = max(depth, -face.height(vertex));
    width = min(width, depth);
  }
  return width;
}

double volume_of(const ConvexPolyhedron& hull) { return mass_properties(surface_of(hull)).volume; }

Vec3 centroid_of(const ConvexPolyhedron& hull) { return mass_properties(surface_of(hull)).centre; }

const HullFace& face_towards(const ConvexPolyhedron& hull, Vec3 point) {
  return *std::ranges::max_element(hull.faces, {},
                                   [&](const HullFace& face) { return face.height(point); });
}

double depth_in(const ConvexPolyhedron& hull, Vec3 point) {
  return -face_towards(hull, point).height(point);
}

double distance_to(const ConvexPolyhedron& hull, Vec3 point) {
  const HullFace& face = face_towards(hull, point);
  if (face.height(point) <= 0) return 0;
  if (lies_over(hull, face, point)) return face.height(point);
  double nearest = kInfinity;
  for (const HullEdge& edge : hull.edges) {
    const Vec3 along = hull.vertices[edge.to] - hull.vertices[edge.from];
    const Vec3 offset = point - hull.vertices[edge.from];
    const double fraction = std::clamp(dot(offset, along) / norm_squared(along), 0.0, 1.0);
    nearest = min(nearest, norm_squared(offset - fraction * along));
  }
  return sqrt(nearest);
}

double bounding_radius(const ConvexPolyhedron& hull) {
  double reach = 0;
  for (const Vec3& vertex : hull.vertices) reach = max(reach, norm(vertex));
  return reach;
}

ConvexPart as_part(ConvexPolyhedron hull) {
  ConvexPart part;
  part.centre = centroid_of(hull);
  part.hull = transformed(std::move(hull), 1, -part.centre);
  part.inner_radius = depth_in(part.hull, {});
  part.outer_radius = bounding_radius(part.hull);
  return part;
}

}  // namespace scree

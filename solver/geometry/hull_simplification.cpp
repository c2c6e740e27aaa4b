// Greedy simplification of convex hulls, since those with fewer corners collide faster.
#include <algorithm>
#include <queue>

#include "scree/solver/geometry/convex_decomposition.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {
namespace {

constexpr int kFewestCorners = 8;
constexpr double kSeamKept = 0.75;       // of the way from a seam's middle to its rim
constexpr double kMostInflation = 1.02;  // in length, to keep seams shut

// Each corner is the point farthest from the origin, point, line or plane of those before it.
std::vector<Vec3> wide_tetrahedron(const std::vector<Vec3>& points) {
  const auto farthest = [&](auto measure) {
    return *std::ranges::max_element(points, {}, measure);
  };
  const Vec3 a = farthest([](Vec3 p) { return norm(p); });
  const Vec3 b = farthest([&](Vec3 p) { return norm(p - a); });
  const Vec3 c = farthest([&](Vec3 p) { return norm(cross(b - a, p - a)); });
  return {a, b, c, farthest([&](Vec3 p) { return fabs(dot(cross(b - a, c - a), p - a)); })};
}

// Adds the point farthest from the hull so far, until there are enough.
ConvexPolyhedron hull_of_farthest(const std::vector<Vec3>& points, int count) {
  std::vector<Vec3> chosen = wide_tetrahedron(points);
  ConvexPolyhedron hull = convex_hull(chosen);
  // Distances only shrink as the hull grows, so an old one is an upper bound, and few are renewed.
  std::priority_queue<std::pair<double, int>> bounds;
  for (int p = 0; p < std::ssize(points); ++p) bounds.emplace(kInfinity, p);
  while (std::ssize(chosen) < count && !bounds.empty()) {
    const int p = bounds.top().second;
    bounds.pop();
    const double distance = distance_to(hull, points[p]);
    if (distance == 0) continue;
    if (!bounds.empty() && distance < bounds.top().first) {
      bounds.emplace(distance, p);
    } else {
      chosen.push_back(points[p]);
      hull = convex_hull(chosen);
    }
  }
  return hull;
}

// The simplified hull is scaled about the origin to the volume of the full one.
ConvexPolyhedron reduced(const ConvexPolyhedron& full, int count) {
  const ConvexPolyhedron hull = hull_of_farthest(full.vertices, count);
  return transformed(hull, std::cbrt(volume_of(full) / volume_of(hull)));
}

void reduce_hull(Shape& shape, int count) {
  ConvexPolyhedron hull = reduced(shape.hull, count);
  // The centroid stays where it was, or the block would roll like a loaded die.
  hull = transformed(hull, 1, centroid_of(shape.hull) - centroid_of(hull));
  // A centre of mass near the old hull's side must still be well inside the new one.
  while (depth_in(hull, {}) < 0.5 * min(shape.inner_radius, depth_in(hull, centroid_of(hull)))) {
    hull = transformed(hull, 1, -0.1 * centroid_of(hull));
  }
  set_hull(shape, std::move(hull));
}

// Points well inside the faces at which a part meets others, relative to the part's centre.
std::vector<Vec3> seam_points(const ConvexPart& part, const std::vector<ConvexPart>& parts) {
  std::vector<Vec3> points;
  for (const HullFace& face : part.hull.faces) {
    const std::span corners = part.hull.corners_of(face);
    Vec3 middle;
    for (const int corner : corners) middle += part.hull.vertices[corner] / face.count;
    for (const int corner : corners) {
      const Vec3 point = middle + kSeamKept * (part.hull.vertices[corner] - middle);
      const Vec3 beyond = part.centre + point + 1e-3 * part.inner_radius * face.normal;
      const auto holds_it = [&](const ConvexPart& other) {
        const Vec3 offset = beyond - other.centre;
        return norm(offset) < other.outer_radius && depth_in(other.hull, offset) > 0;
      };
      if (std::ranges::any_of(parts, holds_it)) points.push_back(point);
    }
  }
  return points;
}

// The least factor, from 1 to kMostInflation, by which the hull must grow to hold the points.
double inflation_to_hold(const ConvexPolyhedron& hull, const std::vector<Vec3>& points) {
  double factor = 1;
  for (const HullFace& face : hull.faces) {
    for (const Vec3& point : points) factor = max(factor, dot(face.normal, point) / face.offset);
  }
  return min(factor, kMostInflation);
}

// Growing a part about its centre pushes its cut faces into its neighbours. Where that would still
// leave a crack, it grows a little more.
void reduce_parts(Shape& shape, int count) {
  const std::vector<ConvexPart> full = shape.parts;
  std::vector<Vec3> corners;
  for (ConvexPart& part : shape.parts) {
    if (std::ssize(part.hull.vertices) > count) {
      const ConvexPolyhedron hull = reduced(part.hull, count);
      part =
          as_part(transformed(hull, inflation_to_hold(hull, seam_points(part, full)), part.centre));
    }
    for (const Vec3& vertex : part.hull.vertices) corners.push_back(part.centre + vertex);
  }
  set_hull(shape, convex_hull(corners));
}

}  // namespace

Shape with_simplified_hulls(Shape shape, int most_corners) {
  const int count = std::max(most_corners, kFewestCorners);
  if (!shape.parts.empty()) {
    reduce_parts(shape, count);
  } else if (std::ssize(shape.hull.vertices) > count) {
    reduce_hull(shape, count);
  }
  return shape;
}

}  // namespace scree

#include "scree/solver/geometry/polyhedron.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace scree {
namespace {

using DirectedEdge = std::pair<int, int>;
using EdgeOfFace = std::pair<DirectedEdge, int>;

void each_side(const ConvexPolyhedron& hull, const HullFace& face, const auto& visit) {
  const std::span corners = hull.corners_of(face);
  for (int k = 0; k < face.count; ++k) visit(corners[k], corners[(k + 1) % face.count]);
}

// All directed edges, each with its face, sorted for binary search.
std::vector<EdgeOfFace> sides_of(const ConvexPolyhedron& hull) {
  std::vector<EdgeOfFace> sides;
  for (int f = 0; f < std::ssize(hull.faces); ++f)
    each_side(hull, hull.faces[f], [&](int from, int to) { sides.push_back({{from, to}, f}); });
  std::ranges::sort(sides);
  return sides;
}

// The face that has this edge in the opposite direction, or -1.
int face_behind(const std::vector<EdgeOfFace>& sides, DirectedEdge side) {
  const DirectedEdge twin{side.second, side.first};
  const auto found = std::ranges::lower_bound(sides, std::pair(twin, 0));
  return found != sides.end() && found->first == twin ? found->second : -1;
}

// The cap is made of the edges that the other faces leave open, so the result is a manifold in
// spite of round-off. Returns false if they leave more than one hole.
bool add_cap(ConvexPolyhedron& hull, const Plane& plane) {
  const auto sides = sides_of(hull);
  std::map<int, int> next;
  for (const auto& [side, face] : sides) {
    if (face_behind(sides, side) < 0 && !next.emplace(side.second, side.first).second) return false;
  }
  if (next.size() < 3) return false;
  HullFace cap{plane.normal, dot(plane.normal, plane.point), static_cast<int>(hull.corners.size())};
  for (int corner = next.begin()->first; next.contains(corner); ++cap.count) {
    hull.corners.push_back(corner);
    corner = next.extract(corner).mapped();
  }
  hull.faces.push_back(cap);
  return next.empty();
}

std::optional<ConvexPolyhedron> try_clipping(const ConvexPolyhedron& hull, const Plane& plane,
                                             double tolerance) {
  std::vector<double> heights;
  heights.reserve(hull.vertices.size());
  for (const Vec3& vertex : hull.vertices)
    heights.push_back(fabs(plane.height(vertex)) < tolerance ? 0 : plane.height(vertex));
  if (heights.empty() || std::ranges::min(heights) >= 0) return ConvexPolyhedron{};
  if (std::ranges::max(heights) <= 0) return hull;

  ConvexPolyhedron kept;
  std::map<DirectedEdge, int> made;  // an old vertex v is keyed as the edge (v, v)
  const auto add_corner = [&](int a, int b) {
    const auto [entry, is_new] = made.try_emplace(std::minmax(a, b), kept.vertices.size());
    const double share = a == b ? 0 : heights[a] / (heights[a] - heights[b]);
    if (is_new)
      kept.vertices.push_back(hull.vertices[a] + share * (hull.vertices[b] - hull.vertices[a]));
    kept.corners.push_back(entry->second);
  };
  for (const HullFace& face : hull.faces) {
    if (std::ranges::none_of(hull.corners_of(face), [&](int v) { return heights[v] < 0; }))
      continue;
    const int first = static_cast<int>(kept.corners.size());
    each_side(hull, face, [&](int from, int to) {
      if (heights[from] <= 0) add_corner(from, from);
      if (heights[from] * heights[to] < 0) add_corner(from, to);
    });
    kept.faces.push_back(
        {face.normal, face.offset, first, static_cast<int>(kept.corners.size()) - first});
  }
  if (!add_cap(kept, plane)) return std::nullopt;
  link_edges(kept);
  return kept;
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
    const std::span corner = hull.corners_of(face);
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
    // Merged faces are not quite planar, so the walk can stall. A new minimum is therefore checked.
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
  bool is_over_face = true;
  each_side(hull, face, [&](int a, int b) {
    const Vec3 from = hull.vertices[a], to = hull.vertices[b];
    is_over_face = is_over_face && dot(cross(to - from, point - from), face.normal) >= 0;
  });
  if (is_over_face) return face.height(point);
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

// If the plane grazes a face, the tolerance grows until more vertices count as lying on it.
ConvexPolyhedron clipped(const ConvexPolyhedron& hull, const Plane& plane) {
  for (double tolerance = 1e-11 * bounding_radius(hull);; tolerance *= 10) {
    if (auto kept = try_clipping(hull, plane, tolerance)) return std::move(*kept);
  }
}

ConvexPolyhedron polyhedron_of(const Box& box) {
  ConvexPolyhedron hull;
  for (int v = 0; v < 8; ++v) {
    hull.vertices.push_back({(v & 1 ? box.high : box.low).x, (v & 2 ? box.high : box.low).y,
                             (v & 4 ? box.high : box.low).z});
  }
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2, base = (face % 2) << axis;
    const int turns[] = {1 << (axis + 1) % 3, 1 << (axis + 2) % 3};
    const int first = turns[1 - face % 2], second = turns[face % 2];
    Vec3 normal;
    normal[axis] = face % 2 == 0 ? -1 : 1;
    hull.faces.push_back({normal, dot(normal, hull.vertices[base]), 4 * face, 4});
    hull.corners.insert(hull.corners.end(),
                        {base, base + first, base + first + second, base + second});
  }
  link_edges(hull);
  return hull;
}

bool link_edges(ConvexPolyhedron& hull) {
  const auto sides = sides_of(hull);
  bool is_manifold = std::ranges::adjacent_find(sides, {}, &EdgeOfFace::first) == sides.end() &&
                     std::ranges::all_of(hull.faces, [](auto& face) { return face.count >= 3; });
  hull.edges.clear();
  for (const auto& [side, face] : sides) {
    const int behind = face_behind(sides, side);
    is_manifold = is_manifold && behind >= 0;
    if (side.first < side.second) hull.edges.push_back({side.first, side.second, face, behind});
  }
  return is_manifold && hull.vertices.size() + hull.faces.size() == hull.edges.size() + 2;
}

}  // namespace scree

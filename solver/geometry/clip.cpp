#include "scree/solver/geometry/clip.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace scree {
namespace {

using DirectedEdge = std::pair<int, int>;

void each_side(const ConvexPolyhedron& hull, const HullFace& face, const auto& visit) {
  for (int k = 0; k < face.count; ++k)
    visit(hull.corners[face.first + k], hull.corners[face.first + (k + 1) % face.count]);
}

// With the face that each belongs to, sorted.
std::vector<std::pair<DirectedEdge, int>> sides_of(const ConvexPolyhedron& hull) {
  std::vector<std::pair<DirectedEdge, int>> sides;
  for (int f = 0; f < std::ssize(hull.faces); ++f)
    each_side(hull, hull.faces[f], [&](int from, int to) { sides.push_back({{from, to}, f}); });
  std::ranges::sort(sides);
  return sides;
}

// The face that has the side the other way round, or -1.
int face_behind(const std::vector<std::pair<DirectedEdge, int>>& sides, DirectedEdge side) {
  const DirectedEdge twin{side.second, side.first};
  const auto found = std::ranges::lower_bound(sides, std::pair(twin, 0));
  return found != sides.end() && found->first == twin ? found->second : -1;
}

// The new face is whatever closes the others, so the result is a manifold in spite of round-off.
// Returns false if they leave more than one hole.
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
  std::map<DirectedEdge, int> made;  // an old vertex is the side from itself to itself
  const auto add_corner = [&](int a, int b) {
    const auto [entry, is_new] = made.try_emplace(std::minmax(a, b), kept.vertices.size());
    const double share = a == b ? 0 : heights[a] / (heights[a] - heights[b]);
    if (is_new)
      kept.vertices.push_back(hull.vertices[a] + share * (hull.vertices[b] - hull.vertices[a]));
    kept.corners.push_back(entry->second);
  };
  for (const HullFace& face : hull.faces) {
    const std::span corners(&hull.corners[face.first], face.count);
    if (std::ranges::none_of(corners, [&](int corner) { return heights[corner] < 0; })) continue;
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

// A plane that grazes a face is tried again with more of the vertices counted as on it.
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

void link_edges(ConvexPolyhedron& hull) {
  const auto sides = sides_of(hull);
  hull.edges.clear();
  for (const auto& [side, face] : sides) {
    if (side.first < side.second)
      hull.edges.push_back({side.first, side.second, face, face_behind(sides, side)});
  }
}

}  // namespace scree

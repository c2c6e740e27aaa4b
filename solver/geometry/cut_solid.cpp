#include "scree/solver/geometry/cut_solid.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "scree/solver/geometry/half_edges.hpp"

namespace scree {
namespace {

// A share of the bounding box's diagonal. It covers the error of a file in single precision.
constexpr double kTolerance = 1e-6;
constexpr double kLeastFold = 0.01;  // rad
constexpr std::size_t kMostReflexEdges = 2000;

// Only the longest and sharpest are kept, since most of those in a fine scan are noise.
std::vector<ReflexEdge> reflex_edges_of(const TriangleMesh& mesh) {
  std::vector<ReflexEdge> reflex_edges;
  const std::vector<int> twins = twin_half_edges(mesh);
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] < side) continue;
    const Segment edge{mesh.vertices[edge_start(mesh, side)], mesh.vertices[edge_end(mesh, side)]};
    const Vec3 left = unit(mesh.area_vector(side / 3));
    const Vec3 right = unit(mesh.area_vector(twins[side] / 3));
    if (dot(cross(right, left), unit(edge.to - edge.from)) > kLeastFold) {
      reflex_edges.push_back({edge, left, right});
    }
  }
  std::ranges::sort(reflex_edges, std::greater{}, [](const ReflexEdge& reflex_edge) {
    return norm(reflex_edge.edge.to - reflex_edge.edge.from) *
           norm(reflex_edge.left - reflex_edge.right);
  });
  reflex_edges.resize(std::min(reflex_edges.size(), kMostReflexEdges));
  return reflex_edges;
}

std::optional<Segment> clipped(const CutSolid& solid, const Plane& plane, const Segment& segment) {
  const auto& [from, to] = segment;
  const bool starts_below = solid.is_below(plane, from), ends_below = solid.is_below(plane, to);
  if (!starts_below && !ends_below) return std::nullopt;
  return Segment{starts_below ? from : solid.crossing(plane, to, from),
                 ends_below ? to : solid.crossing(plane, from, to)};
}

// Clips a face. The segments that close it along the plane are also added, reversed, to the cap.
SolidFace clipped(const CutSolid& solid, const Plane& plane, const SolidFace& face,
                  SolidFace& cap) {
  SolidFace kept{face.normal, {}};
  std::vector<Vec3> exits, entries;
  for (const Segment& segment : face.rim) {
    const std::optional<Segment> rest = clipped(solid, plane, segment);
    if (!rest) continue;
    kept.rim.push_back(*rest);
    if (!solid.is_below(plane, segment.to)) exits.push_back(rest->to);
    if (!solid.is_below(plane, segment.from)) entries.push_back(rest->from);
  }
  // Along the line of the cut, exits and entries alternate, so sorting pairs them.
  const auto place = [along = cross(face.normal, plane.normal)](Vec3 x) { return dot(along, x); };
  std::ranges::sort(exits, {}, place);
  std::ranges::sort(entries, {}, place);
  for (std::size_t k = 0; k < std::min(exits.size(), entries.size()); ++k) {
    if (exits[k] == entries[k]) continue;
    kept.rim.push_back({exits[k], entries[k]});
    cap.rim.push_back({entries[k], exits[k]});
  }
  return kept;
}

}  // namespace

double SolidFace::area() const {
  Vec3 sum;
  for (const auto& [from, to] : rim) sum += cross(from - rim.front().from, to - rim.front().from);
  return 0.5 * dot(sum, normal);
}

// Sums the winding numbers of the faces about the vertical ray above the point.
bool CutSolid::contains(Vec3 point) const {
  int winding = 0;
  for (const SolidFace& face : faces) {
    if (face.rim.empty() || dot(face.normal, face.rim.front().from - point) * face.normal.z <= 0)
      continue;
    for (const auto& [from, to] : face.rim) {
      if ((from.y <= point.y) == (to.y <= point.y)) continue;
      if (from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) > point.x)
        winding += to.y > from.y ? 1 : -1;
    }
  }
  return winding > 0;
}

double CutSolid::volume() const {
  double sum = 0;
  for (const SolidFace& face : faces) {
    for (const Segment& segment : face.rim) {
      sum += dot(face.rim.front().from, cross(segment.from, segment.to));
    }
  }
  return sum / 6;
}

std::vector<Vec3> CutSolid::vertices() const {
  std::vector<Vec3> points;
  for (const SolidFace& face : faces) {
    for (const Segment& segment : face.rim) points.push_back(segment.from);
  }
  std::ranges::sort(points, {}, [](Vec3 p) { return std::tuple(p.x, p.y, p.z); });
  points.erase(std::ranges::unique(points).begin(), points.end());
  return points;
}

Vec3 CutSolid::crossing(const Plane& plane, Vec3 below, Vec3 other) const {
  const double depth = -plane.height(below), height = plane.height(other);
  return height <= tolerance ? other : below + depth / (depth + height) * (other - below);
}

CutSolid CutSolid::below(const Plane& plane) const {
  CutSolid result{{}, {}, tolerance};
  SolidFace cap{plane.normal, {}};
  for (const SolidFace& face : faces) {
    SolidFace kept = clipped(*this, plane, face, cap);
    if (!kept.rim.empty()) result.faces.push_back(std::move(kept));
  }
  result.faces.push_back(std::move(cap));
  for (const ReflexEdge& reflex_edge : reflex_edges) {
    if (const std::optional<Segment> rest = clipped(*this, plane, reflex_edge.edge)) {
      result.reflex_edges.push_back({*rest, reflex_edge.left, reflex_edge.right});
    }
  }
  return result;
}

CutSolid solid_of(const TriangleMesh& closed) {
  CutSolid solid{{}, reflex_edges_of(closed), kTolerance * norm(closed.bounds().size())};
  for (int t = 0; t < closed.triangle_count(); ++t) {
    const auto [a, b, c] = closed.corners(t);
    solid.faces.push_back({unit(closed.area_vector(t)), {{a, b}, {b, c}, {c, a}}});
  }
  return solid;
}

}  // namespace scree

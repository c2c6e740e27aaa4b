#include "scree/solver/geometry/repair.hpp"

#include <algorithm>
#include <ranges>

#include "scree/solver/core/text.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/weld.hpp"

namespace scree {
namespace {

// An ear is a convex corner whose triangle holds no other corner of the polygon.
bool is_ear(const std::vector<Vec3>& vertices, const std::vector<int>& ring,
            std::array<int, 3> triangle, Vec3 normal) {
  const Vec3 a = vertices[triangle[0]], b = vertices[triangle[1]], c = vertices[triangle[2]];
  const auto turn = [&](Vec3 p, Vec3 q, Vec3 r) { return dot(cross(q - p, r - p), normal); };
  return turn(a, b, c) > 0 && std::ranges::none_of(ring, [&](int corner) {
           const Vec3 p = vertices[corner];
           return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                  turn(c, a, p) >= 0;
         });
}

// Both are shares of the surface's area. A larger four-sided hole in terrain is taken to be
// intended, and a rock that lacks more than the second counts as open.
constexpr double kLargestPinHole = 0.01;
constexpr double kMostMissing = 0.1;

// The tolerance is small against the edges and at most 0.1 mm, but stays above round-off.
double weld_tolerance(const TriangleMesh& mesh) {
  const Box box = mesh.bounds();
  const double round_off = 1e-15 * max(max(norm(box.low), norm(box.high)), 1.0);
  return max(1e-4 * min(typical_edge(mesh), 1.0), round_off);
}

void require_triangles(const TriangleMesh& mesh) {
  if (mesh.triangles.empty()) {
    throw bad_input(
        "no face of the mesh has any area; export it again with more digits, or in local "
        "coordinates");
  }
}

// Returns the tolerance that it used.
double weld_soup(TriangleMesh& mesh) {
  require_triangles(mesh);
  drop_unused_vertices(mesh);
  const double tolerance = weld_tolerance(mesh);
  weld(mesh, tolerance);
  require_triangles(mesh);
  return tolerance;
}

// The polygon that would close a boundary loop.
struct Hole {
  std::vector<int> corners;
  double area = 0;
  bool is_crack = false;         // it has no width, as at a T-junction
  bool lies_in_surface = false;  // it faces as its neighbours do; a lid on an outer rim does not
};

std::vector<Hole> find_holes(const TriangleMesh& mesh, double tolerance) {
  std::vector<Hole> holes;
  for (const std::vector<int>& loop : boundary_loops(mesh)) {
    Hole& hole = holes.emplace_back();
    Vec3 neighbours;
    double perimeter = 0;
    for (const int side : std::views::reverse(loop)) {
      hole.corners.push_back(edge_start(mesh, side));
      neighbours += unit(mesh.area_vector(side / 3));
      perimeter += edge_length(mesh, side);
    }
    const Vec3 area = polygon_area_vector(mesh, hole.corners);
    hole.area = norm(area);
    hole.is_crack = 4 * hole.area <= tolerance * perimeter;
    hole.lies_in_surface = dot(unit(area), neighbours) > 0.5;
  }
  return holes;
}

// Returns how many of them were more than cracks.
int fill_holes(TriangleMesh& mesh, std::span<const Hole> holes) {
  for (const Hole& hole : holes) add_polygon(mesh, hole.corners);
  return static_cast<int>(std::ranges::count(holes, false, &Hole::is_crack));
}

void warn_of_holes(int count, const Warn& warn) {
  if (count > 0)
    warn(text("filled ", count, count == 1 ? " small hole" : " small holes", " in the mesh"));
}

}  // namespace

Vec3 polygon_area_vector(const TriangleMesh& mesh, std::span<const int> corners) {
  Vec3 area;
  for (std::size_t k = 2; k < corners.size(); ++k) {
    const Vec3 origin = mesh.vertices[corners[0]];
    area += 0.5 * cross(mesh.vertices[corners[k - 1]] - origin, mesh.vertices[corners[k]] - origin);
  }
  return area;
}

void add_polygon(TriangleMesh& mesh, std::span<const int> corners) {
  if (corners.size() == 3) {
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    return;
  }
  const Vec3 normal = polygon_area_vector(mesh, corners);
  std::vector<int> ring(corners.begin(), corners.end());
  std::size_t tip = 1;
  for (std::size_t misses = 0; ring.size() > 3 && misses < ring.size();) {
    const std::size_t n = ring.size();
    tip %= n;
    const std::array triangle{ring[(tip + n - 1) % n], ring[tip], ring[(tip + 1) % n]};
    if (is_ear(mesh.vertices, ring, triangle, normal)) {
      mesh.triangles.push_back(triangle);
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
  }
  // This is the last triangle, or a remainder that crosses itself and has no ears.
  for (std::size_t k = 2; k < ring.size(); ++k)
    mesh.triangles.push_back({ring[0], ring[k - 1], ring[k]});
}

TriangleMesh repair_terrain(TriangleMesh soup, const Warn& warn) {
  const double tolerance = weld_soup(soup);
  orient_consistently(soup);
  const double largest = kLargestPinHole * soup.area();
  std::vector<Hole> holes = find_holes(soup, tolerance);
  std::erase_if(holes, [&](const Hole& hole) {
    const std::size_t sides = hole.corners.size();
    const bool is_small = sides == 3 || (sides == 4 && hole.area <= largest);
    return !is_small || !(hole.is_crack || hole.lies_in_surface);
  });
  warn_of_holes(fill_holes(soup, holes), warn);
  // A component may be closed now, which changes where its air is.
  if (!holes.empty()) orient_consistently(soup);
  dissolve_slivers(soup, tolerance);
  require_triangles(soup);
  drop_unused_vertices(soup);
  return soup;
}

std::optional<Shape> repair_solid(TriangleMesh& soup, const Warn& warn) {
  const double tolerance = weld_soup(soup);
  orient_consistently(soup);
  const std::vector<Hole> holes = find_holes(soup, tolerance);
  double missing = 0;
  for (const Hole& hole : holes) missing += hole.area;
  const int filled = missing > kMostMissing * soup.area() ? 0 : fill_holes(soup, holes);
  const ComponentCount pieces = orient_consistently(soup);
  drop_unused_vertices(soup);
  if (pieces.open > 0) return std::nullopt;
  warn_of_holes(filled, warn);
  if (pieces.closed > 1) {
    warn("the mesh has " + std::to_string(pieces.closed) +
         " closed pieces, which move as one rock with the sum of their volumes; give each rock its "
         "own file");
  }
  return shape_of_surface(std::move(soup));
}

Shape repair_rock(TriangleMesh soup, const Warn& warn) {
  if (std::optional<Shape> solid = repair_solid(soup, warn)) return std::move(*solid);
  Shape hull = shape_of_points(soup.vertices);
  warn(
      "the mesh is not closed, so the rock is its convex hull, which may weigh more; close the "
      "mesh to get its own mass");
  return hull;
}

}  // namespace scree

#include "scree/solver/geometry/repair.hpp"

#include <ranges>
#include <string>

#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/orientation.hpp"
#include "scree/solver/geometry/triangulate.hpp"
#include "scree/solver/geometry/weld.hpp"

namespace scree {
namespace {

// As fractions of the surface's area: a four-sided gap in terrain that is larger is taken to be
// meant, and a rock that lacks more is open.
constexpr double kLargestPinHole = 0.01;
constexpr double kMostMissing = 0.1;

// Small against the edges, at most 0.1 mm, and above the round-off of the coordinates.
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

// Returns the tolerance.
double weld_soup(TriangleMesh& mesh) {
  require_triangles(mesh);
  drop_unused_vertices(mesh);
  const double tolerance = weld_tolerance(mesh);
  weld(mesh, tolerance);
  require_triangles(mesh);
  return tolerance;
}

double surface_area(const TriangleMesh& mesh) {
  double area = 0;
  for (int t = 0; t < mesh.triangle_count(); ++t) area += norm(mesh.area_vector(t));
  return area;
}

// The polygon that would close a loop of open sides.
struct Hole {
  std::vector<int> corners;
  double area = 0;
  bool is_crack = false;         // it has no width, as at a T-junction
  bool lies_in_surface = false;  // it faces as its neighbours do; a lid on an outer rim does not
};

std::vector<Hole> find_holes(const TriangleMesh& mesh, double tolerance) {
  std::vector<Hole> patches;
  for (const std::vector<int>& loop : boundary_loops(mesh)) {
    Hole& patch = patches.emplace_back();
    Vec3 neighbours;
    double perimeter = 0;
    for (const int side : std::views::reverse(loop)) {
      patch.corners.push_back(edge_start(mesh, side));
      neighbours += unit(mesh.area_vector(side / 3));
      perimeter += edge_length(mesh, side);
    }
    const Vec3 area = polygon_area_vector(mesh, patch.corners);
    patch.area = norm(area);
    patch.is_crack = 4 * patch.area <= tolerance * perimeter;
    patch.lies_in_surface = dot(unit(area), neighbours) > 0.5;
  }
  return patches;
}

void warn_of_holes(int count, const Warn& warn) {
  if (count == 0) return;
  warn("filled " + std::to_string(count) + (count == 1 ? " small hole" : " small holes") +
       " in the mesh");
}

void fill_pin_holes(TriangleMesh& mesh, double tolerance, const Warn& warn) {
  const double largest = kLargestPinHole * surface_area(mesh);
  const int triangles_before = mesh.triangle_count();
  int holes = 0;
  for (const Hole& patch : find_holes(mesh, tolerance)) {
    const bool small =
        patch.corners.size() == 3 || (patch.corners.size() == 4 && patch.area <= largest);
    if (!small || !(patch.is_crack || patch.lies_in_surface)) continue;
    add_polygon(mesh, patch.corners);
    if (!patch.is_crack) ++holes;
  }
  // A piece may be closed now, which changes where its air is.
  if (mesh.triangle_count() > triangles_before) orient_consistently(mesh);
  warn_of_holes(holes, warn);
}

// Fills all holes or, if they are too large, none. Returns how many it filled.
int fill_small_holes(TriangleMesh& mesh, double tolerance) {
  const std::vector<Hole> patches = find_holes(mesh, tolerance);
  double missing = 0;
  for (const Hole& patch : patches) missing += patch.area;
  if (missing > kMostMissing * surface_area(mesh)) return 0;
  int holes = 0;
  for (const Hole& patch : patches) {
    add_polygon(mesh, patch.corners);
    if (!patch.is_crack) ++holes;
  }
  return holes;
}

}  // namespace

TriangleMesh repair_terrain(TriangleMesh soup, const Warn& warn) {
  const double tolerance = weld_soup(soup);
  orient_consistently(soup);
  fill_pin_holes(soup, tolerance, warn);
  dissolve_slivers(soup, tolerance);
  require_triangles(soup);
  drop_unused_vertices(soup);
  return soup;
}

std::optional<Shape> repair_solid(TriangleMesh& soup, const Warn& warn) {
  const double tolerance = weld_soup(soup);
  orient_consistently(soup);
  const int holes = fill_small_holes(soup, tolerance);
  const ComponentCount pieces = orient_consistently(soup);
  drop_unused_vertices(soup);
  if (pieces.open > 0) return std::nullopt;
  warn_of_holes(holes, warn);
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

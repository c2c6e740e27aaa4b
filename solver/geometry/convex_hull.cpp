// Convex hulls by Quickhull (Barber, Dobkin and Huhdanpaa 1996), through the Qhull library.
#include "scree/solver/geometry/polyhedron.hpp"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "scree/solver/core/errors.hpp"

namespace scree {
namespace {

// Both are fractions of the bounding box's diagonal.
constexpr double kThinnest = 1e-5;     // points nearer than this to one plane are flat
constexpr double kWidestFacet = 2e-5;  // merging may put no point farther than this from its face

// Qhull is tried in this order: merging facets that are coplanar within single precision; merging
// only within round-off; and joggling the points, which always succeeds but merges nothing.
constexpr const char* kQhullCommands[] = {"qhull C-1e-6", "qhull", "qhull QJ"};

struct Facet {
  Vec3 normal;
  std::vector<int> corners;  // indices of input points, anticlockwise from outside
};

Facet facet_of(qhT* qh, facetT* given) {
  Facet facet{{given->normal[0], given->normal[1], given->normal[2]}, {}};
  setT* vertices = qh_facet3vertex(qh, given);
  // Qhull lists them clockwise from outside.
  for (int k = qh_setsize(qh, vertices) - 1; k >= 0; --k)
    facet.corners.push_back(qh_pointid(qh, static_cast<vertexT*>(SETelem_(vertices, k))->point));
  qh_settempfree(qh, &vertices);
  return facet;
}

// Returns no facets if Qhull fails. Its messages are discarded, since another attempt follows.
std::vector<Facet> run_qhull(std::vector<double> coordinates, std::string command) {
  char* log_text = nullptr;
  std::size_t log_size = 0;
  std::FILE* const log_file = open_memstream(&log_text, &log_size);
  qhT qh{};
  qh_zero(&qh, log_file);
  const int status = qh_new_qhull(&qh, 3, static_cast<int>(coordinates.size() / 3),
                                  coordinates.data(), False, command.data(), nullptr, log_file);
  std::vector<Facet> facets;
  if (status == 0 && max(qh.max_outside, -qh.min_vertex) < kWidestFacet) {
    for (facetT* facet = qh.facet_list; facet && facet->next; facet = facet->next)
      facets.push_back(facet_of(&qh, facet));
  }
  int blocks_left = 0, bytes_left = 0;
  qh_freeqhull(&qh, False);
  qh_memfreeshort(&qh, &blocks_left, &bytes_left);
  if (log_file) std::fclose(log_file);
  std::free(log_text);
  return facets;
}

// Grows a tetrahedron from extreme points, and asks whether it has any height.
bool spans_volume(std::span<const Vec3> points, double size) {
  const auto farthest = [&](auto distance) {
    return *std::ranges::max_element(points, {}, [&](Vec3 p) { return distance(p - points[0]); }) -
           points[0];
  };
  const Vec3 along = unit(farthest([](Vec3 r) { return norm_squared(r); }));
  const Vec3 aside =
      across(farthest([&](Vec3 r) { return norm_squared(across(r, along)); }), along);
  const Vec3 normal = unit(cross(along, aside));
  const Vec3 apex = farthest([&](Vec3 r) { return fabs(dot(r, normal)); });
  return min(norm(aside), fabs(dot(apex, normal))) > kThinnest * size;
}

// A vertex that only two faces share lies along an edge, and is no corner.
void drop_false_corners(std::vector<Facet>& facets, std::size_t point_count) {
  std::vector<int> faces_at(point_count);
  for (const Facet& facet : facets) {
    for (const int point : facet.corners) ++faces_at[point];
  }
  for (Facet& facet : facets) {
    std::erase_if(facet.corners, [&](int point) { return faces_at[point] < 3; });
  }
}

// Returns nothing unless the facets form a closed 2-manifold.
std::optional<ConvexPolyhedron> assemble(std::vector<Facet> facets, std::span<const Vec3> points) {
  drop_false_corners(facets, points.size());
  ConvexPolyhedron hull;
  std::vector<int> vertex_of(points.size(), -1);
  for (const Facet& facet : facets) {
    HullFace face{facet.normal, -kInfinity, static_cast<int>(hull.corners.size()),
                  static_cast<int>(facet.corners.size())};
    for (const int point : facet.corners) {
      if (vertex_of[point] < 0) {
        vertex_of[point] = static_cast<int>(hull.vertices.size());
        hull.vertices.push_back(points[point]);
      }
      hull.corners.push_back(vertex_of[point]);
      face.offset = max(face.offset, dot(face.normal, points[point]));
    }
    hull.faces.push_back(face);
  }
  if (!link_edges(hull)) return std::nullopt;
  return hull;
}

}  // namespace

ConvexPolyhedron convex_hull(std::span<const Vec3> points) {
  const Box box = bounds_of(points);
  const double size = norm(box.size());
  if (points.size() < 4 || !spans_volume(points, size)) {
    throw bad_input(
        "the shape is flat and holds no volume; give at least four points that are not in one "
        "plane");
  }
  std::vector<double> coordinates;
  for (const Vec3& point : points) {
    const Vec3 scaled = (point - box.centre()) / size;
    coordinates.insert(coordinates.end(), {scaled.x, scaled.y, scaled.z});
  }
  for (const char* command : kQhullCommands) {
    if (auto hull = assemble(run_qhull(coordinates, command), points)) return std::move(*hull);
  }
  throw bad_input("the shape is too nearly degenerate to have a convex hull; simplify it");
}

Shape shape_of_surface(TriangleMesh surface) {
  const MassProperties mass = mass_properties(surface);
  for (Vec3& vertex : surface.vertices) vertex -= mass.centre;

  Shape shape;
  set_hull(shape, convex_hull(surface.vertices));
  shape.volume = mass.volume;
  shape.inertia = mass.inertia;
  shape.given_centre = mass.centre;
  shape.surface = std::move(surface);
  return shape;
}

Shape shape_of_points(std::span<const Vec3> points) {
  return shape_of_surface(surface_of(convex_hull(points)));
}

}  // namespace scree

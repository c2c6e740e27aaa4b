// Convex hulls by Quickhull (Barber, Dobkin and Huhdanpaa 1996), through the Qhull library.
#include "scree/solver/geometry/polyhedron.hpp"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/shape.hpp"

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

// One run of Qhull. Its messages are discarded, since a failed attempt is followed by another.
class QhullRun {
 public:
  QhullRun(std::vector<double> coordinates, std::string command)
      : coordinates_(std::move(coordinates)), log_(open_memstream(&log_text_, &log_size_)) {
    qh_zero(&qh_, log_);
    status_ = qh_new_qhull(&qh_, 3, static_cast<int>(coordinates_.size() / 3), coordinates_.data(),
                           False, command.data(), nullptr, log_);
  }
  QhullRun(const QhullRun&) = delete;
  QhullRun& operator=(const QhullRun&) = delete;
  ~QhullRun() {
    int blocks_left = 0, bytes_left = 0;
    qh_freeqhull(&qh_, False);
    qh_memfreeshort(&qh_, &blocks_left, &bytes_left);
    if (log_) std::fclose(log_);
    std::free(log_text_);
  }

  bool succeeded() const {
    return status_ == 0 && max(qh_.max_outside, -qh_.min_vertex) < kWidestFacet;
  }

  std::vector<Facet> facets() {
    std::vector<Facet> result;
    for (facetT* facet = qh_.facet_list; facet && facet->next; facet = facet->next) {
      result.push_back({{facet->normal[0], facet->normal[1], facet->normal[2]}, corners(facet)});
    }
    return result;
  }

 private:
  std::vector<int> corners(facetT* facet) {
    setT* vertices = qh_facet3vertex(&qh_, facet);
    std::vector<int> ids(qh_setsize(&qh_, vertices));
    // Qhull lists them clockwise from outside.
    for (std::size_t k = 0; k < ids.size(); ++k) {
      ids[ids.size() - 1 - k] =
          qh_pointid(&qh_, static_cast<vertexT*>(SETelem_(vertices, k))->point);
    }
    qh_settempfree(&qh_, &vertices);
    return ids;
  }

  std::vector<double> coordinates_;
  char* log_text_ = nullptr;
  std::size_t log_size_ = 0;
  std::FILE* log_;
  qhT qh_{};
  int status_ = 0;
};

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
    QhullRun run(coordinates, command);
    if (!run.succeeded()) continue;
    if (auto hull = assemble(run.facets(), points)) return std::move(*hull);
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

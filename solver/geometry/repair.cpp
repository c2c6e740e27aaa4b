#include "scree/solver/geometry/repair.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <ranges>
#include <tuple>

#include "scree/physics/triangle.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/geometry/bvh.hpp"
#include "scree/solver/geometry/half_edges.hpp"

namespace scree {
namespace {

// A spatial hash of distinct points. Its cells are much wider than the tolerance, so most searches
// look in only one.
class PointSet {
 public:
  PointSet(std::size_t capacity, Vec3 origin, double tolerance)
      : origin_(origin), tolerance_(tolerance), heads_(std::bit_ceil(capacity + 1), -1) {}

  // Returns the index of a point within the tolerance, and adds one if there is none.
  int find_or_add(Vec3 point) {
    const Cell low = cell(point - uniform(tolerance_)), high = cell(point + uniform(tolerance_));
    for (auto i = low[0]; i <= high[0]; ++i) {
      for (auto j = low[1]; j <= high[1]; ++j) {
        for (auto k = low[2]; k <= high[2]; ++k) {
          if (const int found = find_in({i, j, k}, point); found >= 0) return found;
        }
      }
    }
    int& head = heads_[bucket(cell(point))];
    next_.push_back(head);
    head = static_cast<int>(points_.size());
    points_.push_back(point);
    return head;
  }

  std::vector<Vec3> points() && { return std::move(points_); }

 private:
  using Cell = std::array<std::int64_t, 3>;

  Cell cell(Vec3 point) const {
    const Vec3 scaled = (point - origin_) / (97 * tolerance_) + uniform(0.5);
    return {static_cast<std::int64_t>(scaled.x), static_cast<std::int64_t>(scaled.y),
            static_cast<std::int64_t>(scaled.z)};
  }
  std::size_t bucket(const Cell& where) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t index : where)
      hash = (std::rotl(hash, 29) ^ index) * 0x9e3779b97f4a7c15;
    return (hash >> 32) & (heads_.size() - 1);
  }
  int find_in(const Cell& where, Vec3 point) const {
    int p = heads_[bucket(where)];
    while (p >= 0 && norm_squared(points_[p] - point) > square(tolerance_)) p = next_[p];
    return p;
  }

  Vec3 origin_;
  double tolerance_;
  std::vector<int> heads_, next_;
  std::vector<Vec3> points_;
};

void drop_triangles(TriangleMesh& mesh, const std::vector<bool>& dropped) {
  std::size_t kept = 0;
  for (std::size_t t = 0; t < dropped.size(); ++t) {
    if (!dropped[t]) mesh.triangles[kept++] = mesh.triangles[t];
  }
  mesh.triangles.resize(kept);
}

void drop_collapsed_and_repeated(TriangleMesh& mesh) {
  std::vector<std::pair<std::array<int, 3>, int>> keys;
  keys.reserve(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    std::ranges::sort(keys.emplace_back(mesh.triangles[t], t).first);
  }
  std::ranges::sort(keys);
  std::vector<bool> dropped(keys.size());
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const auto& [corners, triangle] = keys[k];
    dropped[triangle] = corners[0] == corners[1] || corners[1] == corners[2] ||
                        (k > 0 && corners == keys[k - 1].first);
  }
  drop_triangles(mesh, dropped);
}

int longest_side(const TriangleMesh& mesh, int triangle) {
  return std::ranges::max({3 * triangle, 3 * triangle + 1, 3 * triangle + 2}, {},
                          [&](int side) { return edge_length(mesh, side); });
}

std::vector<bool> find_slivers(const TriangleMesh& mesh, double tolerance) {
  std::vector<bool> slivers(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    slivers[t] =
        2 * norm(mesh.area_vector(t)) <= tolerance * edge_length(mesh, longest_side(mesh, t));
  }
  return slivers;
}

// Flips the edge that each sliver shares with a sound neighbour. Returns whether any was flipped.
bool swap_long_sides(TriangleMesh& mesh, const std::vector<bool>& slivers) {
  if (std::ranges::find(slivers, true) == slivers.end()) return false;
  const std::vector<int> twins = twin_half_edges(mesh);
  std::vector<bool> taken = slivers;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    if (!slivers[t]) continue;
    const int side = longest_side(mesh, t), twin = twins[side];
    if (twin < 0 || taken[twin / 3]) continue;
    const int a = edge_start(mesh, side), b = edge_end(mesh, side);
    const int middle = edge_end(mesh, next_half_edge(side)),
              across = edge_end(mesh, next_half_edge(twin));
    mesh.triangles[t] = {middle, a, across};
    mesh.triangles[twin / 3] = {b, middle, across};
    taken[twin / 3] = true;
  }
  return taken != slivers;
}

// The median over the triangles of their shortest side, not counting sides of no length.
double typical_edge(const TriangleMesh& mesh) {
  std::vector<double> lengths;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    double shortest = kInfinity;
    for (int side = 3 * t; side < 3 * t + 3; ++side) {
      if (const double length = edge_length(mesh, side); length > 0)
        shortest = min(shortest, length);
    }
    if (shortest < kInfinity) lengths.push_back(shortest);
  }
  if (lengths.empty()) return 0;
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  return *median;
}

// Removes the triangles of an oriented mesh that are no higher than the tolerance. The neighbour on
// a sliver's long side is split at the sliver's middle corner, so that no T-junction is left.
void dissolve_slivers(TriangleMesh& mesh, double tolerance) {
  // Each pass peels one layer off a stack of slivers. What is left after the last makes a crack no
  // wider than the tolerance.
  constexpr int kMostPasses = 8;
  std::vector<bool> slivers = find_slivers(mesh, tolerance);
  for (int pass = 0; pass < kMostPasses && swap_long_sides(mesh, slivers); ++pass) {
    slivers = find_slivers(mesh, tolerance);
  }
  drop_triangles(mesh, slivers);
}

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
  if (count > 0) warn(text("filled ", counted(count, "small hole"), " in the mesh"));
}

// Where an edge of one triangle passes through another. Merely touching does not count.
std::optional<Vec3> pierces(const Triangle& piercing, const Triangle& pierced, double tolerance) {
  for (int k = 0; k < 3; ++k) {
    const Segment edge = piercing.edge(k);
    const double from = pierced.height(edge.from), to = pierced.height(edge.to);
    if (min(from, to) > -tolerance || max(from, to) < tolerance) continue;
    if (const Vec3 point = edge.at(from / (from - to)); pierced.beyond(point) <= 0) return point;
  }
  return std::nullopt;
}

}  // namespace

void weld(TriangleMesh& mesh, double tolerance) {
  PointSet distinct(mesh.vertices.size(), mesh.bounds().low, tolerance);
  std::vector<int> merged;
  merged.reserve(mesh.vertices.size());
  for (const Vec3& vertex : mesh.vertices) merged.push_back(distinct.find_or_add(vertex));
  mesh.vertices = std::move(distinct).points();
  for (auto& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = merged[corner];
  }
  drop_collapsed_and_repeated(mesh);
}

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

std::vector<Vec3> find_self_intersections(const TriangleMesh& mesh) {
  const double tolerance = 1e-5 * norm(mesh.bounds().size());
  const Bvh tree = bvh_of(mesh, 4);
  std::vector<Triangle> triangles;
  std::vector<Box> boxes;
  for (const int t : tree.order) {
    triangles.push_back(std::apply(triangle_of, mesh.corners(t)));
    boxes.push_back(bounds_of(mesh.corners(t)));
  }
  std::vector<Vec3> points;
  for (int a = 0; a < mesh.triangle_count(); ++a) {
    tree.view().each_near(boxes[a], [&](int b) {
      if (b == a || !boxes[a].meets(boxes[b])) return;
      if (const auto point = pierces(triangles[a], triangles[b], tolerance))
        points.push_back(*point);
    });
  }
  return points;
}

}  // namespace scree

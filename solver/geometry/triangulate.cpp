#include "scree/solver/geometry/triangulate.hpp"

#include <algorithm>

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
  // The last triangle, or a remainder that crosses itself and has no ears.
  for (std::size_t k = 2; k < ring.size(); ++k)
    mesh.triangles.push_back({ring[0], ring[k - 1], ring[k]});
}

}  // namespace scree

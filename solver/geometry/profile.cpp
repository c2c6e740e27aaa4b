#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/orientation.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree {
namespace {

constexpr double kSamePoint = 1e-9;  // m

std::vector<Vec3> distinct_points(std::span<const std::array<double, 2>> profile) {
  std::vector<Vec3> line;
  for (const auto& [x, z] : profile) {
    if (!std::isfinite(x) || !std::isfinite(z))
      throw bad_input("a profile's points must be finite");
    const Vec3 point{x, 0, z};
    if (line.empty() || norm(point - line.back()) > kSamePoint) line.push_back(point);
  }
  if (line.size() < 2) throw bad_input("a profile needs at least two different points");
  return line;
}

// The air of a line that ends above or below its start is outside the area that the line goes
// round. A plain wall goes round none, and keeps the air on the left.
bool air_is_on_the_left(const std::vector<Vec3>& line) {
  const double advance = line.back().x - line.front().x;
  if (fabs(advance) > kSamePoint) return advance > 0;
  double clockwise_area = 0;
  for (std::size_t k = 1; k < line.size(); ++k) {
    clockwise_area += cross(line[k - 1] - line[0], line[k] - line[0]).y;
  }
  return clockwise_area >= 0;
}

}  // namespace

TriangleMesh extrude_profile(std::span<const std::array<double, 2>> profile, double width,
                             bool flip) {
  if (!std::isfinite(width) || width <= 0) throw bad_input("a profile's width must be positive");
  const std::vector<Vec3> line = distinct_points(profile);
  const int segments = static_cast<int>(line.size()) - 1;
  const bool closed = norm(line.back() - line.front()) <= kSamePoint;
  const int stations = closed ? segments : segments + 1;

  TriangleMesh mesh;
  for (int k = 0; k < stations; ++k) {
    for (const double y : {-width / 2, width / 2})
      mesh.vertices.push_back({line[k].x, y, line[k].z});
  }
  for (int k = 0; k < segments; ++k) {
    const int here = 2 * k, next = 2 * ((k + 1) % stations);
    mesh.triangles.push_back({here, next, next + 1});
    mesh.triangles.push_back({here, next + 1, here + 1});
  }
  if (air_is_on_the_left(line) == flip) flip_normals(mesh);
  return mesh;
}

}  // namespace scree

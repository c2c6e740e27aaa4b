// Rocks that are formed as scanned ones are. The constants here were chosen to match twelve scans:
// eight stones of Johns et al., and the four boulders of Authume.
#include <algorithm>
#include <map>

#include "scree/physics/noise.hpp"
#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree {
namespace {

// Evenly spread directions, on a Fibonacci lattice.
Vec3 direction(int n, int count) {
  const double z = 1 - (2.0 * n + 1) / count, azimuth = 2 * kPi / std::numbers::phi * n;
  return {sqrt(1 - z * z) * std::cos(azimuth), sqrt(1 - z * z) * std::sin(azimuth), z};
}

// Points on a block between six skewed joints and three other fractures, with its edges worn round.
std::vector<Vec3> worn_block(RandomStream& random, double irregularity) {
  constexpr double kSkew = 0.45, kSpread = 0.2, kSharpness = 5;
  constexpr int kPoints = 300;
  std::array<Vec3, 9> faces;  // each normal, over the distance of its face
  for (int f = 0; f < std::ssize(faces); ++f) {
    Vec3 normal = random.in_unit_ball();
    if (f < 6) normal = irregularity * kSkew * normal, normal[f / 2] += f % 2 == 0 ? 1 : -1;
    const double distance = 1 + irregularity * kSpread * (2 * random.next() - 1);
    faces[f] = unit(normal) / (f < 6 ? distance : distance + 0.5 * (1 - min(irregularity, 1.0)));
  }
  std::vector<Vec3> points;
  for (int n = 0; n < kPoints; ++n) {
    const Vec3 way = direction(n, kPoints);
    double sum = 0;
    for (const Vec3& face : faces) sum += std::pow(max(dot(way, face), 0.0), kSharpness);
    points.push_back(way / std::pow(sum, 1 / kSharpness));
  }
  return points;
}

// Centres the points, and shears them until x, y and z are their principal axes.
void decorrelate(std::vector<Vec3>& points) {
  Vec3 sum;
  for (const Vec3& point : points) sum += point;
  for (Vec3& point : points) point -= sum / static_cast<double>(points.size());
  for (const auto& [axis, earlier] : {std::pair{1, 0}, {2, 0}, {2, 1}}) {
    double covariance = 0, variance = 0;
    for (const Vec3& point : points)
      covariance += point[axis] * point[earlier], variance += square(point[earlier]);
    for (Vec3& point : points) point[axis] -= covariance / variance * point[earlier];
  }
}

// Each triangle is divided in four, and the new vertices sink, so that the hull stays as it is.
TriangleMesh with_hollows(const TriangleMesh& hull, RandomStream& random, double irregularity) {
  constexpr double kDeepest = 0.12;  // of the distance from the centre
  TriangleMesh mesh{.vertices = hull.vertices};
  std::map<std::pair<int, int>, int> middles;
  const auto middle = [&](int a, int b) {
    const auto [entry, is_new] =
        middles.try_emplace(std::minmax(a, b), static_cast<int>(mesh.vertices.size()));
    if (is_new) {
      mesh.vertices.push_back(0.5 * (1 - irregularity * kDeepest * random.next()) *
                              (hull.vertices[a] + hull.vertices[b]));
    }
    return entry->second;
  };
  for (const auto& [a, b, c] : hull.triangles) {
    const int ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
    mesh.triangles.insert(mesh.triangles.end(),
                          {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
  }
  return mesh;
}

// An irregularity of 1 is that of the scans, and 0 gives a box with round edges.
Shape rock_with(Vec3 size, std::uint64_t seed, double irregularity) {
  constexpr int kCorners = 48;
  RandomStream random(seed);
  std::vector<Vec3> points = worn_block(random, irregularity);
  decorrelate(points);

  std::vector<Vec3> corners;
  Box box;
  for (int n = 0; n < kCorners; ++n) {
    corners.push_back(std::ranges::max(
        points, {}, [way = direction(n, kCorners)](Vec3 point) { return dot(point, way); }));
    box.include(corners.back());
  }
  for (Vec3& corner : corners) {
    for (int axis = 0; axis < 3; ++axis) corner[axis] *= size[axis] / box.size()[axis];
  }
  return shape_of_surface(with_hollows(surface_of(convex_hull(corners)), random, irregularity));
}

}  // namespace

Shape natural_shape(Vec3 size, std::uint64_t seed, std::optional<double> fullness) {
  if (!fullness) return rock_with(size, seed, 1);
  constexpr int kHalvings = 6;
  double low = 0, high = 2;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = 0.5 * (low + high);
    const bool is_fuller =
        rock_with(size, seed, middle).volume > *fullness * size.x * size.y * size.z;
    (is_fuller ? low : high) = middle;
  }
  return rock_with(size, seed, 0.5 * (low + high));
}

Vec3 natural_proportions(int n, int count) {
  // In the scans, the middle extent is 0.78 ± 0.14 of the longest, and the shortest 0.63 ± 0.10 of
  // the middle one. These are uniform with those moments.
  const double elongation = (n + 0.5) / count, flatness = std::fmod(0.5 + std::numbers::phi * n, 1);
  const double middle = std::lerp(0.55, 1.0, elongation);
  return {1, middle, middle * std::lerp(0.46, 0.8, flatness)};
}

}  // namespace scree

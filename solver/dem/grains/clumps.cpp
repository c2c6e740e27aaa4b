#include "scree/solver/dem/grains/clumps.hpp"

#include <algorithm>

#include "scree/physics/tensor.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree::grains {
namespace {

// Returns the centres of a regular grid of cells over the box.
std::vector<Vec3> samples_in(const Box& box, int along) {
  std::vector<Vec3> samples;
  for (int n = 0; n < along * along * along; ++n) {
    const int i = n % along, j = n / along % along, k = n / along / along;
    samples.push_back(box.low + each_product(box.size(), Vec3{i + 0.5, j + 0.5, k + 0.5}) / along);
  }
  return samples;
}

bool holds(const Pebble& pebble, Vec3 point) {
  return norm_squared(point - pebble.centre) < square(pebble.radius);
}

// Diagonalises a symmetric matrix by Jacobi's method, and returns the new axes as rows.
Mat3 diagonalise(Mat3& matrix) {
  Mat3 axes = identity();
  for (int turn = 0; turn < 30; ++turn) {
    const int p = turn % 3, q = (turn + 1) % 3;
    if (fabs(matrix[p][q]) < 1e-12 * trace(matrix)) continue;
    const double angle = 0.5 * atan(2 * matrix[p][q] / (matrix[p][p] - matrix[q][q]));
    Mat3 rotation = identity();
    rotation[p][p] = rotation[q][q] = std::cos(angle);
    rotation[p][q] = std::sin(angle), rotation[q][p] = -std::sin(angle);
    matrix = rotation * matrix * transpose(rotation);
    axes = rotation * axes;
  }
  return axes;
}

}  // namespace

Clump clump_of(std::vector<Pebble> pebbles) {
  constexpr int kAlong = 80;
  if (pebbles.size() == 1) return {};
  Box box;
  for (const Pebble& pebble : pebbles)
    box.include(Box{pebble.centre, pebble.centre}.grown(pebble.radius));
  std::vector<Vec3> inside = samples_in(box, kAlong);
  std::erase_if(inside, [&](Vec3 point) {
    return std::ranges::none_of(pebbles,
                                [&](const Pebble& pebble) { return holds(pebble, point); });
  });
  const auto count = static_cast<double>(inside.size());
  const double diameter = std::cbrt(6 / kPi * box.volume() * count) / kAlong;
  Vec3 centre;
  for (const Vec3 point : inside) centre += point / count;
  Mat3 spread;
  for (const Vec3 point : inside) spread = spread + outer(point - centre, point - centre);
  spread = 1 / (count * square(diameter)) * spread;
  const Mat3 axes = diagonalise(spread);

  Clump clump{std::move(pebbles), uniform(trace(spread)) - Vec3{spread.x.x, spread.y.y, spread.z.z},
              0};
  for (Pebble& pebble : clump.pebbles) {
    pebble = {axes * (pebble.centre - centre) / diameter, pebble.radius / diameter};
    clump.reach = max(clump.reach, norm(pebble.centre) + pebble.radius);
  }
  return clump;
}

Clump tetrahedron() {
  // The centres are one and a half radii apart.
  const double c = 1.5 / sqrt(8);
  return clump_of({{{c, c, c}, 1}, {{c, -c, -c}, 1}, {{-c, c, -c}, 1}, {{-c, -c, c}, 1}});
}

Clump elongated(double aspect) {
  // The centres are a radius apart at most.
  const double length = 2 * (aspect - 1), gaps = ceil(length);
  std::vector<Pebble> pebbles;
  for (int n = 0; n <= gaps; ++n) pebbles.push_back({{length * n / gaps, 0, 0}, 1});
  return clump_of(std::move(pebbles));
}

Clump fitted_to(const TriangleMesh& closed, int spheres) {
  constexpr int kAlong = 22;
  const CutSolid solid = solid_of(closed);
  const Box bounds = closed.bounds();
  const Vec3 pitch = bounds.size() / (kAlong - 2);
  std::vector<Vec3> unfilled, outside;
  for (const Vec3 point : samples_in({bounds.low - pitch, bounds.high + pitch}, kAlong))
    (solid.contains(point) ? unfilled : outside).push_back(point);
  if (unfilled.empty()) throw bad_input("the shape is too thin to hold a sphere. Give another");

  // The candidates are the largest spheres that fit about each inner sample.
  std::vector<Pebble> candidates, pebbles;
  for (const Vec3 point : unfilled) {
    double nearest = kInfinity;
    for (const Vec3 other : outside) nearest = min(nearest, norm_squared(point - other));
    candidates.push_back({point, sqrt(nearest)});
  }
  while (std::ssize(pebbles) < spheres && !unfilled.empty()) {
    std::ptrdiff_t most = 0;
    Pebble& best = pebbles.emplace_back();
    for (const Pebble& pebble : candidates) {
      const auto gain =
          std::ranges::count_if(unfilled, [&](Vec3 point) { return holds(pebble, point); });
      if (gain > most) most = gain, best = pebble;
    }
    std::erase_if(unfilled, [&](Vec3 point) { return holds(best, point); });
  }
  return clump_of(std::move(pebbles));
}

}  // namespace scree::grains

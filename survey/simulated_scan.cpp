#include "scree/survey/simulated_scan.hpp"

#include <algorithm>

#include "scree/physics/noise.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/survey/ray_caster.hpp"

namespace scree::survey {
namespace {

constexpr double kMostPoints = 2e8;

// A Fibonacci spiral over a cap, from its middle outward.
Points directions_onto(const TriangleMesh& scene) {
  Vec3 sum;
  double area = 0;
  for (int t = 0; t < scene.triangle_count(); ++t)
    sum += scene.area_vector(t), area += norm(scene.area_vector(t));
  const bool is_closed = norm(sum) < 1e-3 * area;
  const Vec3 axis = is_closed ? Vec3{0, 0, 1} : unit(sum);
  const Vec3 first = unit(cross(axis, fabs(axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const double lowest = is_closed ? -1 : std::cos(radians(80));
  Points directions(40);
  for (int k = 0; k < std::ssize(directions); ++k) {
    const double along = std::lerp(1.0, lowest, k / (static_cast<double>(directions.size()) - 1));
    const double azimuth = 2 * kPi * k / square(std::numbers::phi);
    directions[k] =
        along * axis + sqrt(max(1 - square(along), 0.0)) *
                           (std::cos(azimuth) * first + std::sin(azimuth) * cross(axis, first));
  }
  return directions;
}

class Visibility {
 public:
  Visibility(const TriangleMesh& scene, const Points& stations, bool is_wound)
      : is_wound_(is_wound),
        ray_caster_(scene),
        far_(norm(scene.bounds().size())),
        stations_(stations),
        directions_(stations.empty() ? directions_onto(scene) : Points()) {}

  bool sees(Vec3 point, Vec3 normal) const {
    const auto is_clear = [&](Vec3 way) {
      // A beam that only grazes gives no return.
      return fabs(dot(unit(way), normal)) > 0.05 &&
             !ray_caster_.is_occluded(point + 1e-6 * unit(way), way);
    };
    return std::ranges::any_of(stations_,
                               [&](Vec3 station) { return is_clear(station - point); }) ||
           std::ranges::any_of(directions_, [&](Vec3 way) {
             // The ground is open below. From above, a piece's winding need not be trusted.
             return ((way.z > 0 && !is_wound_) || dot(way, normal) > 0) && is_clear(far_ * way);
           });
  }

 private:
  bool is_wound_;
  RayCaster ray_caster_;
  double far_;
  Points stations_, directions_;
};

double gaussian(RandomStream& random) {
  const double radius = sqrt(-2 * log(1 - random.next()));
  return radius * std::cos(2 * kPi * random.next());
}

// Samples a triangle in rows with random offsets, which is about as even as a scanner's pattern.
template <class Take>
void each_place(std::array<Vec3, 3> corners, double spacing, RandomStream& random,
                const Take& take) {
  const auto side = [&](int k) { return norm_squared(corners[(k + 1) % 3] - corners[k]); };
  for (int turn = 0; turn < 2 && side(0) < max(side(1), side(2)); ++turn)
    std::ranges::rotate(corners, corners.begin() + 1);
  const Vec3 along = unit(corners[1] - corners[0]), rise = across(corners[2] - corners[0], along);
  const double length = sqrt(side(0)), height = norm(rise),
               apex = dot(corners[2] - corners[0], along);
  const double first_row = random.next();
  for (int row = 0; (row + first_row) * spacing < height; ++row) {
    const double share = (row + first_row) * spacing / height;
    const double start = share * apex + random.next() * spacing;
    for (int k = 0; start + k * spacing < std::lerp(length, apex, share); ++k)
      take(corners[0] + share * rise + (start + k * spacing) * along);
  }
}

}  // namespace

Points sample(const TriangleMesh& scene, const Scanner& scanner, const Workers& workers) {
  const double spacing = scanner.settings.spacing;
  const Box window = scanner.window.empty() ? scene.bounds().grown(1) : scanner.window;

  std::vector<int> triangles;
  double expected = 0;
  for (int t = 0; t < scene.triangle_count(); ++t) {
    if (!bounds_of(scene.corners(t)).meets(window)) continue;
    triangles.push_back(t), expected += norm(scene.area_vector(t)) / square(spacing);
  }
  if (expected > kMostPoints)
    throw bad_input(text("sample.spacing would give ", expected, " points. Widen it, or crop"));

  const Visibility sight(scene, scanner.stations, scanner.is_wound);
  constexpr int kStretch = 64;
  std::vector<Points> parts(triangles.size() / kStretch + 1);
  workers.share("Sampling", static_cast<int>(triangles.size()), kStretch, [&](int first, int end) {
    for (const int t : std::span(triangles).subspan(first, end - first)) {
      RandomStream random(splitmix64(scanner.settings.seed) + t);
      each_place(scene.corners(t), scanner.settings.spacing, random, [&](Vec3 place) {
        const Vec3 error{gaussian(random), gaussian(random), gaussian(random)};
        if (window.contains(place) && sight.sees(place, unit(scene.area_vector(t))))
          parts[first / kStretch].push_back(place + scanner.settings.noise * error);
      });
    }
  });
  Points points;
  for (const Points& part : parts) points.insert(points.end(), part.begin(), part.end());
  return points;
}

}  // namespace scree::survey

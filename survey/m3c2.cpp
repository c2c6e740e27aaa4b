#include "scree/survey/m3c2.hpp"

#include "scree/survey/plane_fit.hpp"
#include "scree/survey/ray.hpp"

namespace scree::survey {
namespace {

// The standard error of fewer points is itself too uncertain.
constexpr int kFewestToTell = 4;
constexpr double kNormalQuantile = 1.96;

// The heights of a scan's points in a cylinder.
struct CylinderStats {
  int count = 0;
  double sum = 0, squares = 0;

  double mean() const { return sum / count; }
  double variance_of_mean() const { return max(squares - sum * mean(), 0.0) / (count - 1) / count; }
};

CylinderStats cylinder_stats(const PointCloud& cloud, Vec3 centre, Vec3 axis,
                             const io::ChangeSettings& settings) {
  const double radius = *settings.radius, depth = max(settings.depth, radius);
  const Ray ray(centre - depth * axis, 2 * depth * axis, radius);
  CylinderStats core;
  cloud.search([&](const Box& box) { return ray.meets(box); },
               [&](int first, int end) {
                 for (int i = first; i < end; ++i) {
                   const Vec3 way = cloud[i] - centre;
                   const double height = dot(way, axis);
                   const int is_in = (fabs(height) < depth) &
                                     (norm_squared(way) - square(height) <= square(radius));
                   core.count += is_in, core.sum += is_in * height,
                       core.squares += is_in * square(height);
                 }
               });
  return core;
}

Vec3 normal_at(Vec3 core, const PointCloud& cloud, const std::vector<double>& radii) {
  PlaneFit best;
  for (const double radius : radii) {
    Moments moments(core);
    cloud.search([&](const Box& box) { return box.distance_squared(core) < square(radius); },
                 [&](int first, int end) {
                   for (int i = first; i < end; ++i)
                     moments.add(cloud[i], norm_squared(cloud[i] - core) < square(radius));
                 });
    if (const PlaneFit fit = moments.fit(); fit.planarity() > best.planarity()) best = fit;
  }
  return best.normal;
}

}  // namespace

io::ChangeSettings settled(io::ChangeSettings settings, double spacing, double error) {
  if (settings.normal_radii.empty()) settings.normal_radii = {5 * spacing};
  if (!settings.radius) settings.radius = 3 * spacing;
  if (!settings.error) settings.error = error;
  if (!settings.least_volume) settings.least_volume = pow(2.5 * spacing, 3);
  return settings;
}

std::vector<M3c2Distance> m3c2(std::span<const Vec3> cores, const PointCloud& before,
                               const PointCloud& after, const io::ChangeSettings& settled,
                               const NormalGuide& guide, const Workers& workers) {
  std::vector<M3c2Distance> distances(cores.size());
  const int count = static_cast<int>(cores.size());
  workers.for_each<Neighbours>("Distances", count, [&](int i, Neighbours& /*scratch*/) {
    Vec3 normal = normal_at(cores[i], before, settled.normal_radii);
    if (normal == Vec3{}) return;
    if (dot(normal, guide(cores[i])) < 0) normal = -normal;
    M3c2Distance& distance = distances[i];
    for (int axis = 0; axis < 3; ++axis)
      distance.direction[axis] = static_cast<float>(normal[axis]);

    const CylinderStats first = cylinder_stats(before, cores[i], normal, settled),
                        second = cylinder_stats(after, cores[i], normal, settled);
    const int fewest = min(first.count, second.count);
    if (fewest > 0) distance.value = static_cast<float>(second.mean() - first.mean());
    if (fewest < 2) return;
    const double noise = sqrt(first.variance_of_mean() + second.variance_of_mean());
    distance.detection = static_cast<float>(kNormalQuantile * (noise + *settled.error));
    distance.is_significant = fewest >= kFewestToTell && fabs(distance.value) > distance.detection;
  });
  return distances;
}

}  // namespace scree::survey

// Rock is a sheet at some scale, even at its edges. Foliage fills a volume at all of them.
#include <algorithm>

#include "scree/survey/clean.hpp"
#include "scree/survey/plane_fit.hpp"

namespace scree::survey {
namespace {

// A few points always lie near a plane, so they show nothing.
constexpr int kFewestToJudge = 8;

// Thinning makes every scale cost the same, and lets sparse foliage count beside dense ground.
std::vector<float> scatter_at(const PointCloud& cloud, double radius, const Workers& workers) {
  const PointCloud coarse(voxel_downsampled(cloud.points(), radius / 3, Thinning::kMean));
  std::vector<float> of_coarse(coarse.size()), of_all(cloud.size());
  workers.for_each<Neighbours>("Shapes", coarse.size(), [&](int i, Neighbours& found) {
    coarse.within(coarse[i], radius, found);
    of_coarse[i] = std::ssize(found) < kFewestToJudge
                       ? NAN
                       : static_cast<float>(fit_plane(coarse, found).scatter());
  });
  workers.for_each<Neighbours>("Shapes", cloud.size(), [&](int i, Neighbours& /*found*/) {
    of_all[i] = of_coarse[coarse.nearest(cloud[i]).index];
  });
  return of_all;
}

RejectMask mark_scattered(const PointCloud& cloud, const std::vector<double>& scales,
                          double scatter, const Workers& workers) {
  std::vector<float> excess(cloud.size());
  for (const double radius : scales) {
    const std::vector<float> found = scatter_at(cloud, radius, workers);
    for (int i = 0; i < cloud.size(); ++i)
      excess[i] += std::isnan(found[i]) ? 0 : found[i] - static_cast<float>(scatter);
  }
  RejectMask marks(cloud.size());
  std::ranges::transform(excess, marks.begin(), [](float each) { return each > 0; });
  return marks;
}

// The fringe of a bush looks flatter than its heart, and the ground beneath it rougher than it is.
// So near any mark, a point stays only if it lies on the plane of sound ground.
RejectMask revised(const PointCloud& cloud, const RejectMask& marks, double roughness,
                   const Workers& workers) {
  constexpr int kNeighbours = 32;
  RejectMask is_doubtful(cloud.size());
  workers.for_each<Neighbours>("Fringes", cloud.size(), [&](int i, Neighbours& found) {
    cloud.nearest(cloud[i], kNeighbours, found);
    is_doubtful[i] = std::ranges::any_of(found, [&](Neighbour each) { return marks[each.index]; });
  });
  const PointCloud ground = without(PointCloud(cloud.points()), is_doubtful);
  RejectMask result(cloud.size());
  workers.for_each<Neighbours>("Ground", cloud.size(), [&](int i, Neighbours& found) {
    if (is_doubtful[i] == 0) return;
    ground.nearest(cloud[i], kNeighbours, found);
    const PlaneFit plane = fit_plane(ground, found);
    const double slack = 3 * roughness + 0.1 * norm(cloud[i] - plane.centre);
    result[i] = plane.normal == Vec3{} || fabs(plane.height(cloud[i])) > slack;
  });
  return result;
}

}  // namespace

RejectMask find_vegetation(const PointCloud& cloud, std::vector<double> scales, double scatter,
                           const Workers& workers) {
  // At a finer spacing, in m, a single leaf would look like a plane.
  constexpr double kFinestSpacing = 0.05;
  const double spacing = max(cloud.spacing(), kFinestSpacing);
  if (scales.empty()) scales = {3 * spacing, 5 * spacing, 8 * spacing};
  return revised(cloud, mark_scattered(cloud, scales, scatter, workers), roughness_of(cloud),
                 workers);
}

}  // namespace scree::survey

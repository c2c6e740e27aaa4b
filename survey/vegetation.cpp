// Rock is a sheet at some scale, even at its edges. Foliage fills a volume at all of them.
#include <algorithm>

#include "scree/survey/clean.hpp"
#include "scree/survey/patch.hpp"

namespace scree::survey {
namespace {

// A few points always lie near a plane, so they show nothing.
constexpr int kFewestToJudge = 8;

// Thinning makes every scale cost the same, and lets sparse foliage count beside dense ground.
std::vector<float> scatter_at(const Cloud& cloud, double radius, const Crew& crew) {
  const Cloud coarse(thinned(cloud.points(), radius / 3, Thinning::kMean));
  std::vector<float> of_coarse(coarse.size()), of_all(cloud.size());
  crew.for_each<Neighbours>("Shapes", coarse.size(), [&](int i, Neighbours& found) {
    coarse.within(coarse[i], radius, found);
    of_coarse[i] = std::ssize(found) < kFewestToJudge
                       ? NAN
                       : static_cast<float>(fit_patch(coarse, found).scatter());
  });
  crew.for_each<Neighbours>("Shapes", cloud.size(), [&](int i, Neighbours& /*found*/) {
    of_all[i] = of_coarse[coarse.nearest(cloud[i]).index];
  });
  return of_all;
}

Marks mark_scattered(const Cloud& cloud, const std::vector<double>& scales, double scatter,
                     const Crew& crew) {
  std::vector<float> excess(cloud.size());
  for (const double radius : scales) {
    const std::vector<float> found = scatter_at(cloud, radius, crew);
    for (int i = 0; i < cloud.size(); ++i)
      excess[i] += std::isnan(found[i]) ? 0 : found[i] - static_cast<float>(scatter);
  }
  Marks marks(cloud.size());
  std::ranges::transform(excess, marks.begin(), [](float each) { return each > 0; });
  return marks;
}

// The fringe of a bush looks flatter than its heart, and the ground beneath it rougher than it is.
// So near any mark, a point stays only if it lies on the plane of sound ground.
Marks revised(const Cloud& cloud, const Marks& marks, double roughness, const Crew& crew) {
  constexpr int kNeighbours = 32;
  Marks is_doubtful(cloud.size());
  crew.for_each<Neighbours>("Fringes", cloud.size(), [&](int i, Neighbours& found) {
    cloud.nearest(cloud[i], kNeighbours, found);
    is_doubtful[i] = std::ranges::any_of(found, [&](Neighbour each) { return marks[each.index]; });
  });
  const Cloud ground = without(Cloud(cloud.points()), is_doubtful);
  Marks result(cloud.size());
  crew.for_each<Neighbours>("Ground", cloud.size(), [&](int i, Neighbours& found) {
    if (is_doubtful[i] == 0) return;
    ground.nearest(cloud[i], kNeighbours, found);
    const Patch plane = fit_patch(ground, found);
    const double slack = 3 * roughness + 0.1 * norm(cloud[i] - plane.centre);
    result[i] = plane.normal == Vec3{} || fabs(plane.height(cloud[i])) > slack;
  });
  return result;
}

}  // namespace

Marks find_vegetation(const Cloud& cloud, std::vector<double> scales, double scatter,
                      const Crew& crew) {
  // Below this, a leaf is a plane.
  constexpr double kFinestSpacing = 0.05;
  const double spacing = max(cloud.spacing(), kFinestSpacing);
  if (scales.empty()) scales = {3 * spacing, 5 * spacing, 8 * spacing};
  return revised(cloud, mark_scattered(cloud, scales, scatter, crew), roughness_of(cloud), crew);
}

}  // namespace scree::survey

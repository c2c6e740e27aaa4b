#include "scree/survey/clean.hpp"

#include <algorithm>

namespace scree::survey {

RejectMask find_outliers(const PointCloud& cloud, double factor, const Workers& workers) {
  constexpr int kNeighbours = 12;
  std::vector<float> reach(cloud.size());
  workers.for_each<Neighbours>("Spacings", cloud.size(), [&](int i, Neighbours& found) {
    cloud.nearest(cloud[i], kNeighbours + 1, found);
    double sum = 0;
    for (const Neighbour& each : found) sum += sqrt(each.distance_squared);
    reach[i] = static_cast<float>(sum);
  });
  RejectMask marks(cloud.size());
  workers.for_each<Neighbours>("Outliers", cloud.size(), [&](int i, Neighbours& found) {
    cloud.nearest(cloud[i], kNeighbours + 1, found);
    const auto middle = found.begin() + std::ssize(found) / 2;
    std::ranges::nth_element(found, middle, {}, [&](Neighbour each) { return reach[each.index]; });
    marks[i] = reach[i] > factor * reach[middle->index];
  });
  return marks;
}

PointCloud without(PointCloud cloud, const RejectMask& marks) {
  if (std::ranges::count(marks, 1) == 0) return cloud;
  Points points = std::move(cloud).release();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (marks[i] == 0) points[kept++] = points[i];
  }
  points.resize(kept);
  return PointCloud(std::move(points));
}

}  // namespace scree::survey

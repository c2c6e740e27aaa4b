#include "scree/survey/plane_fit.hpp"

#include <Eigen/Eigenvalues>

namespace scree::survey {

PlaneFit Moments::fit() const {
  if (count_ == 0) return {};
  const Vec3 mean = first_ / count_;
  PlaneFit fit{.centre = origin_ + mean, .count = count_};
  if (count_ < 3) return fit;
  const Sym3 spread = 1.0 / count_ * second_ - upper(outer(mean, mean));
  Eigen::Matrix3d matrix;
  matrix << spread.xx, spread.xy, spread.xz, spread.xy, spread.yy, spread.yz, spread.xz, spread.yz,
      spread.zz;
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(matrix);
  const Eigen::Vector3d values = solver.eigenvalues(), normal = solver.eigenvectors().col(0);
  fit.variance = each_max(Vec3{values[0], values[1], values[2]}, Vec3{});
  if (values[1] > 1e-7 * values[2]) fit.normal = {normal[0], normal[1], normal[2]};
  return fit;
}

PlaneFit fit_plane(const PointCloud& cloud, const Neighbours& some) {
  Moments moments(some.empty() ? Vec3{} : cloud[some.front().index]);
  for (const Neighbour& each : some) moments.add(cloud[each.index]);
  return moments.fit();
}

double roughness_of(const PointCloud& cloud) {
  constexpr int kNeighbours = 16;
  std::vector<double> deviations;
  Neighbours found;
  for (const int i : spread_indices(cloud.size(), 2000)) {
    cloud.nearest(cloud[i], kNeighbours, found);
    // The plane has taken three degrees of freedom.
    deviations.push_back(
        sqrt(fit_plane(cloud, found).variance.x * kNeighbours / (kNeighbours - 3)));
  }
  return median(std::move(deviations));
}

}  // namespace scree::survey

#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

GridGeometry geometry_of(const Scene& scene) {
  const double cell = scene.grid.cell;
  if (!scene.domain) return {cell, false, square(cell) * cell};
  const Domain& domain = *scene.domain;
  const Vec3 size = domain.box.size();
  const auto period = [&](int axis) {
    return domain.repeats(axis) ? static_cast<int>(std::lround(size[axis] / (kTileEdge * cell)))
                                : 0;
  };
  return {cell,
          domain.plane_strain,
          square(cell) * (domain.plane_strain ? size.y : cell),
          {period(0), period(1), 0}};
}

Points::Points(const Scene& scene)
    : leapfrog{.spacing = geometry_of(scene)}, in_teams(scene.run.as_on_gpu) {
  for (int m = 0; m < std::ssize(scene.materials); ++m) {
    materials.host.emplace_back(scene, m);
    pools.push_back({state_fields(scene, m)});
  }
  materials.to_device();
}

// The spare capacity is left alone, so that it takes no memory.
void Points::clear_bins(const Space& space) const {
  for (int m = 0; m < materials.size(); ++m) {
    const std::size_t used = std::size_t{kLanes} * materials.host[m].rows * pools[m].bin_count;
    fill_array(space, Array<double>(pools[m].values.data(), used), 0.0);
  }
}

std::int64_t count_points(std::span<const Batch> batches) {
  std::int64_t count = 0;
  for (const Batch& batch : batches) count += batch.count;
  return count;
}

std::vector<WeightedCell> weights_of(std::span<const Batch> groups) {
  constexpr double kAwake = 16;  // times the cost of a point that sleeps
  std::vector<WeightedCell> weights;
  weights.reserve(groups.size());
  for (const Batch& group : groups)
    weights.push_back({group.tile.cell(), (group.is_asleep() ? 1 : kAwake) * group.count});
  return weights;
}

}  // namespace scree::mpm

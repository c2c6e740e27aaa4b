#include "scree/solver/landscape/erosion/flow.hpp"

#include "scree/physics/segment.hpp"
#include "scree/solver/landscape/layers/edit.hpp"

namespace scree::erosion {

bool meets_ground(const FlowField& field, const landscape::LayerStacks& stacks, double reach) {
  const Array<float> velocities = copy_to_device("scree::erosion::flow", field.velocities);
  const FlowView flow = field.view(uniform(kInfinity), velocities.data());
  const landscape::LayerStacksView land = stacks.view();
  const int nodes = static_cast<int>(velocities.size() / 3);
  const std::int64_t found = parallel_reduce(
      Space(), "scree::erosion::meets_ground", nodes, KOKKOS_LAMBDA(int n, std::int64_t& sum) {
        const Vec3 node = flow.place_of(n);
        const int column = land.grid.column_at(plan(node)), level = land.grid.level(node.z);
        if (!land.has_ground(column) || !(velocities(3 * n) < kInfinity)) return;
        if (flow.nodes[2] == 1 ||
            clearance(land.nearest_face(column, level), level) * land.grid.tick <= reach)
          ++sum;
      });
  return found > 0;
}

FlowField field_of(const Stream& stream, const Box& within) {
  constexpr double kMostNodes = 2e6;
  const std::vector<Vec3> corners = landscape::smoothed(stream.path);
  Box box = bounds_of(corners).grown(stream.width);
  if (stream.is_level) box.low.z = -kInfinity, box.high.z = kInfinity;
  box = intersection(box, within);
  if (box.volume() == 0) return {};
  if (stream.is_level) box.low.z = box.high.z = 0;

  const Vec3 size = box.size();
  const double spacing =
      max(stream.width / 4, stream.is_level ? sqrt(size.x * size.y / kMostNodes)
                                            : std::cbrt(box.volume() / kMostNodes));
  const auto nodes_along = [&](double length) {
    return static_cast<int>(ceil(length / spacing)) + 1;
  };
  const int wide = nodes_along(size.x), deep = nodes_along(size.y), high = nodes_along(size.z);
  const Array<Vec3> path = copy_to_device("scree::erosion::stream", corners);
  const auto found = uninitialised_array<float>("scree::erosion::flow", 3 * wide * deep * high);
  const FlowView samples{{}, box, {wide, deep, high}, nullptr};
  const double speed = stream.speed, width = stream.width;
  parallel_for(
      Space(), "scree::erosion::stream", wide * deep * high, KOKKOS_LAMBDA(int n) {
        const Vec3 node = samples.place_of(n);
        Vec3 inward = uniform(kInfinity), along;
        for (int corner = 1; corner < static_cast<int>(path.size()); ++corner) {
          const Segment leg{path(corner - 1), path(corner)};
          const Vec3 way = leg.nearest(node) - node;
          if (norm_squared(way) < norm_squared(inward)) inward = way, along = unit(leg.span());
        }
        const Vec3 velocity = norm(inward) <= width
                                  ? speed * unit(along + across(inward, along) / width)
                                  : uniform(NAN);
        for (int axis = 0; axis < 3; ++axis)
          found(3 * n + axis) = static_cast<float>(velocity[axis]);
      });
  return {box, {wide, deep, high}, copy_to_host(found)};
}

}  // namespace scree::erosion

// The narrow phase between a block and the static surfaces other than the terrain.
#pragma once

#include "scree/solver/dem/constraints/coefficients.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Calls emit(ContactPoint, surface, stem) for the stems that still stand in the block's way, and
// for the closed faces of the domain. The stem is null on a face.
template <class Emit>
SCREE_FUNCTION void collide_stems_and_walls(const PosedHull& block, const BarrierHistory* history,
                                            const WorldView& world, const ContactMargin& margins,
                                            const Emit& emit) {
  const Hull& hull = block.hull;
  const double reach = hull.outer_radius + margins.margin;
  const MapFeaturesView& features = world.map_features;
  if (!features.stem_grid.empty()) {
    features.stem_grid.each_near(block.pose.position, reach, [&](const StandingStem& tree) {
      if (capacity_left(*history, features, tree.id, tree.stem.capacity) <= 0) return;
      bool is_inside = false;
      block.each_part(
          [&](const PosedHull& part) { is_inside = is_inside || encloses(part, tree.stem); });
      if (is_inside) return;
      block.each_part([&](const PosedHull& part) {
        collide_stem(part, tree.stem, margins.margin,
                     [&](const ContactPoint& found) { emit(found, kStem, &tree); });
      });
    });
  }

  for (int face = 0; face < 6 && world.has_walls; ++face) {
    const int axis = face / 2;
    Vec3 normal;
    normal[axis] = face % 2 == 0 ? 1 : -1;
    const double level =
        normal[axis] *
        (block.pose.position[axis] - (face % 2 == 0 ? world.closed.low : world.closed.high)[axis]);
    for (int v = 0; v < hull.vertex_count && level <= reach; ++v) {
      const Vec3 arm = block.pose.rotation * hull.vertices[v] - hull.rounding * normal;
      const ContactPoint found{block.pose.position + arm, normal, level + dot(normal, arm)};
      if (found.gap <= margins.margin)
        emit(found, world.sticks(axis) ? kStickWall : kSlipWall, nullptr);
    }
  }
}

}  // namespace scree::dem

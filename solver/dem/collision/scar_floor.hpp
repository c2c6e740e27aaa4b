// How a block enters soil that has a `strength`, and the rigid floor under its scar.
//
// From its impact until it is clear again, the soil's pressure acts in place of rigid contact. The
// terrain is lowered for it by `scar_offset`, to a floor that stays ahead of the block while it
// ploughs. Once the block is slow the floor closes up. The block is then seated: the floor bears it
// and whatever lies on it, and the scar's rim adds to its friction and rolling resistance.
#pragma once

#include "scree/physics/contact/penetration.hpp"
#include "scree/solver/dem/collision/roughness.hpp"
#include "scree/solver/dem/collision/terrain_contacts.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// s. Under a sphere, the soil's force grows with the depth as that of a spring does. This is the
// inverse of that spring's angular frequency.
SCREE_INLINE double penetration_time(const Block& block, const Hull& hull, const Ground& ground) {
  return sqrt(block.mass / (2 * kPi * hull.inner_radius * ground.strength));
}

// It takes at least so many substeps.
inline constexpr double kPenetrationSteps = 5;

// Moves the floor along the scar's normal.
SCREE_INLINE Vec3 offset_for(const Block& block, double floor_depth) {
  const Vec3 normal = block.scar.normal;
  return block.scar_offset + (floor_depth - dot(block.scar_offset, normal)) * normal;
}

// Lowers the floor to where a block at this depth cannot reach it in two substeps.
SCREE_FUNCTION void lower_floor(Block& block, const Hull& hull, const Twist& motion, double depth,
                                Vec3 gravity) {
  const double time = 2 * block.scar.max_step;
  const double reach = time * (max(-dot(motion.velocity, block.scar.normal), 0.0) +
                               time * norm(gravity) + hull.swing * norm(motion.spin));
  const double wanted = min(depth + clamp(reach, 0.01 * hull.inner_radius, 0.6 * hull.inner_radius),
                            2 * hull.outer_radius);
  if (wanted > dot(block.scar_offset, block.scar.normal))
    block.scar_offset = offset_for(block, wanted);
}

// Whether any gap between the block and a floor at this offset is less than `gap`.
SCREE_INLINE bool is_near_floor(const Block& block, const PosedHull& posed, const WorldView& world,
                                Vec3 offset, double gap) {
  const Pose raised{posed.pose.position + offset, posed.pose.rotation};
  return comes_within({posed.hull, raised}, world.terrain, skin_of(posed.hull), gap,
                      world.tallest_bump, block.ground_seed);
}

// Raises the floor to that depth, or else until the terrain touches another part of the block.
SCREE_OUTLINED void raise_floor(Block& block, const PosedHull& posed, const WorldView& world,
                                double depth) {
  const double skin = skin_of(posed.hull);
  const auto overlaps = [&](double floor_depth) {
    return is_near_floor(block, posed, world, offset_for(block, floor_depth), -0.5 * skin);
  };
  double high = max(depth, 0.0), low = dot(block.scar_offset, block.scar.normal);
  if (high > low - skin) return;
  if (!overlaps(high)) low = high;
  while (low - high > skin) (overlaps(0.5 * (low + high)) ? high : low) = 0.5 * (low + high);
  block.scar_offset = offset_for(block, low);
}

// Returns true if the soil yields to the point of the block that strikes it. A block that is in a
// scar already may strike another surface, as in a ditch, and that one yields from then on.
SCREE_OUTLINED bool enter_soil(Block& block, const Hull& hull, const Ground& given,
                               const ContactPoint& contact, double approach, const WorldView& world,
                               double time) {
  constexpr double kShallowest = 2e-3;  // of the inner radius
  constexpr double kSameSurface = 0.97;
  const Vec3 normal = contact.normal, surface = contact.point + block.scar_offset;
  Scar& scar = block.scar;
  if (dot(normal, scar.normal) > kSameSurface &&
      (!scar.is_seated() || approach < Scar::kUnseatingSpeed))
    return false;
  const Ground ground = given.in_run(block.ground_seed);
  const double duration = penetration_time(block, hull, ground);
  if (approach * duration < kShallowest * hull.inner_radius) return false;
  // A sheet or a thin plate holds no soil.
  if (world.terrain.signed_distance_two_sided(surface - 0.5 * hull.inner_radius * normal).distance >
      -0.1 * hull.inner_radius)
    return false;

  if (!scar.is_open()) {
    scar = {.rms_slope = decorrelation(block.velocity, normal, world.gravity) *
                         missing_slope(world.terrain, ground, hull, surface, normal),
            .mark = {.start_time = time,
                     .kinetic = block.kinetic(block.spin()),
                     .heading = unit(across(block.velocity, normal))}};
    scar.phase = way_to_first_crossing(block.position, normal, block.velocity, world.gravity,
                                       scar.rms_slope, block.ground_seed);
  }
  scar.normal = normal;
  scar.max_step = duration / kPenetrationSteps;
  scar.slow_time = 0;
  scar.datum =
      undulation_at(block.position + scar.phase, normal, scar.rms_slope, block.ground_seed).height;
  const Vec3 before = block.scar_offset;
  lower_floor(block, hull, {block.velocity, block.spin()}, dot(before, normal), world.gravity);
  return dot(block.scar_offset - before, normal) > 0;
}

// A block that came to rest in soil in an earlier run starts in its scar again.
SCREE_FUNCTION void seat_in_soil(Block& block, const Hull& hull, const TerrainView& terrain) {
  if (terrain.empty()) return;
  const SignedDistance surface = terrain.signed_distance_two_sided(block.position);
  const Ground& ground = terrain.ground_at(surface.piece, block.position);
  const Pose pose = block.pose();
  const double depth = -surface.distance - hull.lowest(surface.normal * pose.rotation);
  if (!ground.yields() || depth <= 0 || depth > 2 * hull.outer_radius ||
      !comes_within({hull, pose}, terrain, skin_of(hull), 0))
    return;
  block.scar = {.normal = surface.normal,
                .max_step = penetration_time(block, hull, ground) / kPenetrationSteps,
                .slow_time = Scar::kSeatingTime,
                .rim_slope = rim_slope(hull, depth)};
  block.scar_offset = depth * surface.normal;
  // In a corner, it lay in the other surface too. Alternating projections make it touch both.
  for (int round = 0; round < 24; ++round) {
    if (round < 20) block.scar_offset = offset_for(block, depth);
    const Pose raised{pose.position + block.scar_offset, pose.rotation};
    const ContactPoint worst = deepest_overlap({hull, raised}, terrain, skin_of(hull));
    if (worst.gap > -skin_of(hull)) return;
    block.scar_offset -= worst.gap * worst.normal;
  }
}

}  // namespace scree::dem

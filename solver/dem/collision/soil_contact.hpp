// The soil's impulse on a block in a scar, and how the scar changes with the block's motion.
#pragma once

#include "scree/solver/dem/collision/scar_floor.hpp"
#include "scree/solver/dem/collision/soft_ground.hpp"

namespace scree::dem {

class SoilContact {
 public:
  // Finds the soil's surface as the block will meet it halfway through the substep.
  SCREE_FUNCTION SoilContact(const Block& block, const PosedHull& posed, const WorldView& world,
                             double dt)
      : posed_(posed),
        hull_(posed.hull),
        world_(world),
        dt_(dt),
        start_{block.velocity, block.spin(posed.pose.rotation)},
        middle_{posed.pose.position + 0.5 * dt * start_.velocity,
                rotation_matrix({1, 0.25 * dt * start_.spin}) * posed.pose.rotation},
        normal_(block.scar.normal) {
    // Seen from between the centre and the lowest point, the nearest surface is the one that the
    // block is in, and its normal turns smoothly over an edge.
    const double reach = -hull_.lowest(normal_ * middle_.rotation);
    const Vec3 probe = middle_.position - max(reach - hull_.inner_radius, 0.0) * normal_;
    const SignedDistance surface = world.terrain.signed_distance_two_sided(probe);
    if (dot(surface.normal, normal_) > 0.7) normal_ = surface.normal;
    lowest_ = middle_.to_world(hull_.lowest_vertex(normal_ * middle_.rotation)) -
              hull_.rounding * normal_;
    overlap_ = depth_ = dot(probe - lowest_, normal_) - surface.distance;
    // Beyond an edge, the tangent plane runs through the air.
    if (overlap_ > 0)
      depth_ = min(overlap_, -world.terrain.signed_distance_two_sided(lowest_).distance);
    given_ = &world.terrain.ground_at(surface.piece, lowest_);
    ground_ = given_->in_run(block.ground_seed);

    undulation_ = undulation_at(middle_.position + block.scar.phase, normal_, block.scar.rms_slope,
                                block.ground_seed);
    const Noise bump = ground_.bump_at(plan(middle_.position), block.ground_seed);
    undulation_.height += normal_.z * bump.value;
    undulation_.normal = unit(undulation_.normal - at_height(normal_.z * bump.gradient, 0));
    const double level = undulation_.height - block.scar.datum;
    const double height = dot(middle_.position - lowest_, normal_) - depth_ - level;
    plane_ = {undulation_.normal * middle_.rotation, height * dot(undulation_.normal, normal_)};
    burial_ = ground_.yields() ? -plane_.height - hull_.lowest(plane_.up) : 0;
  }

  // The ground in which the block is buried, or null.
  SCREE_INLINE const Ground* ground() const { return burial_ > 0 ? given_ : nullptr; }

  // The impulse on a block that would otherwise end the substep with this motion.
  SCREE_FUNCTION Wrench impulse(Block& block, const Twist& free) const {
    Scar& scar = block.scar;
    if (burial_ <= 0) return {};
    const Mat3& rotation = middle_.rotation;
    const Vec3 heading = start_.velocity * rotation;
    const SoilPlane soil = with_bow_wave(plane_, rim_slope(hull_, burial_), heading);
    const BuriedSurface surface(hull_, soil, heading);
    extend(scar.mark, surface);
    const ContactCoefficients coefficients = ground_.surface_coefficients(
        {start_.velocity, normal_, block.mass, block.volume, block.slip});
    SoilLaw law{ground_.strength, ground_.scar_density, norm(world_.gravity),
                coefficients.friction};
    if (scar.elastic > block.mass * square(Scar::kSeatingSpeed)) {
      law.elastic_share = max(elastic_share(ground_, hull_.inner_radius, scar.mark.depth),
                              square(coefficients.restitution));
    }
    const double arm = -hull_.lowest(plane_.up), weight = block.mass * norm(world_.gravity),
                 settling = ground_.settling_resistance(norm(heading) / arm);
    for (;; law.elastic_share = scar.elastic = 0) {
      Penetrator body{free.velocity * rotation, free.spin * rotation, 1 / block.mass,
                      block.inverse_inertia};
      penetrate(body, surface, soil, law, dt_);
      const double push = max(dot(body.impulse, plane_.up), 0.0);
      resist(body, plane_.up, ground_.stone_resistance(block.volume) * push,
             arm * (coefficients.rolling * push + settling * min(push, weight * dt_)));
      Wrench result{rotation * body.impulse, rotation * body.moment};
      if (world_.planar) result = {{result.force.x, 0, result.force.z}, {0, result.torque.y, 0}};
      const double work = 0.5 * (dot(result.force, start_.velocity + rotation * body.velocity) +
                                 dot(result.torque, start_.spin + rotation * body.spin));
      // The soil never gives back more than half of what it has taken.
      if (law.elastic_share > 0 && work > scar.elastic) continue;
      scar.elastic = max(scar.elastic - (work < 0 ? 0.5 : 1) * work, 0.0);
      scar.mark.absorbed -= work;
      return result;
    }
  }

  // Takes the motion after that impulse. It moves the floor, and ends the scar if the block has
  // left it. Returns true if the block has just left, or is now seated.
  SCREE_FUNCTION bool update(Block& block, Twist& motion) const {
    Scar& scar = block.scar;
    scar.normal = normal_;
    const bool is_slow = motion.top_speed(hull_) < Scar::kSeatingSpeed || block.is_rocking();
    scar.slow_time = is_slow ? scar.slow_time + dt_ : 0;
    // A rebound follows its blow at once, or the waves have carried its energy away.
    scar.elastic *=
        scar.is_seated() ? 0 : max(1 - dt_ / (5 * kPenetrationSteps * scar.max_step), 0.0);
    const double way = dt_ * norm(motion.velocity);
    fade_undulation(scar, way);

    const double skin = skin_of(hull_), clear = 2 * skin + world_.tallest_bump;
    if (burial_ <= 0 && overlap_ < -clear && !comes_within(posed_, world_.terrain, skin, clear)) {
      block.scar_offset = scar.normal = {};
      scar.slow_time = 0;
      return true;
    }
    if (!ground_.yields()) {
      raise_floor(block, posed_, world_,
                  overlap_ + dot(middle_.position - posed_.pose.position, normal_));
      const double drag = overlap_ > 0 ? climb_out(block, world_.gravity, dt_) : 0;
      motion.velocity = motion.velocity / (1 + 0.5 * drag * way);
    } else if (scar.is_seated()) {
      // The narrow phase sees no floor that lies above the block's centre.
      raise_floor(block, posed_, world_, overlap_ - 0.5 * hull_.inner_radius);
      // Without a floor to stand on, it still needs the soil.
      if (!is_near_floor(block, posed_, world_, block.scar_offset, 2 * skin)) scar.slow_time = 0;
    } else {
      lower_floor(block, hull_, motion, depth_ + ground_.roughness, world_.gravity);
    }
    scar.rim_slope = rim_slope(hull_, burial_);
    return scar.is_seated();
  }

 private:
  SCREE_INLINE void extend(ScarMark& mark, const BuriedSurface& surface) const {
    if (burial_ > mark.depth) mark.depth = burial_, mark.deepest = lowest_;
    const Vec3 heading = mark.heading * middle_.rotation;
    for (int i = 0; i < surface.count(); ++i) {
      const double station = dot(middle_.position, mark.heading) + dot(surface[i].arm, heading);
      mark.from = min(mark.from, station), mark.to = max(mark.to, station);
    }
  }

  // The undulation stands for the impacts of a fast block. A block that stays in the soil returns
  // to the true surface, and none comes to rest above it.
  SCREE_INLINE void fade_undulation(Scar& scar, double way) const {
    constexpr double kFadingTime = 0.5;  // s
    const double level = undulation_.height - scar.datum;
    if (scar.slow_time > 0 && level > 0) scar.datum += min(dt_ / Scar::kSeatingTime, 1.0) * level;
    const double kept = 1 - min(min(dt_ / kFadingTime, way / hull_.outer_radius), 1.0);
    scar.rms_slope *= kept, scar.datum *= kept;
  }

  PosedHull posed_;
  const Hull& hull_;
  const WorldView& world_;
  double dt_;
  Twist start_;
  Pose middle_;
  Vec3 normal_, lowest_;
  // m, of the lowest point: under the terrain's tangent plane, the terrain, and the soil's surface
  double overlap_, depth_, burial_;
  Undulation undulation_;  // with the bumps of the ground's `roughness`
  SoilPlane plane_;
  const Ground* given_;
  Ground ground_;
};

struct Ploughing {
  Vec3 moment;           // the angular impulse
  const Ground* ground;  // in which the block is buried, or null
};

// Applies the soil's impulse to a block that would otherwise end the substep with this motion.
SCREE_OUTLINED Ploughing plough_soil(Block& block, const PosedHull& posed, Twist& motion,
                                     const WorldView& world, const EventQueue& queue, double time,
                                     double dt) {
  const SoilContact soil(block, posed, world, dt);
  const Wrench impulse = soil.impulse(block, motion);
  const Mat3& rotation = posed.pose.rotation;
  motion.velocity += impulse.force / block.mass;
  motion.spin += rotation * (block.inverse_inertia * (impulse.torque * rotation));
  if (soil.update(block, motion)) {
    ScarMark& mark = block.scar.mark;
    const double kinetic = 0.5 * (block.mass * norm_squared(motion.velocity) +
                                  dot(motion.spin, block.angular_momentum + impulse.torque));
    if (mark.absorbed > 0 && queue.slowest_impact < kInfinity && block.is_released) {
      queue.push({.kind = EventKind::kScar,
                  .block = block.id,
                  .moment = {.time = mark.start_time, .kinetic = mark.kinetic},
                  .height = mark.depth,
                  .absorbed = mark.absorbed,
                  .point = mark.deepest,
                  .station = max(mark.to - mark.from, 0.0),
                  .duration = time + dt - mark.start_time,
                  .kinetic_after = kinetic});
    }
    mark = {.start_time = time + dt, .kinetic = kinetic, .heading = mark.heading};
  }
  return {impulse.torque, soil.ground()};
}

}  // namespace scree::dem

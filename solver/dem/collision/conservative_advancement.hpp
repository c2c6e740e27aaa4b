// Conservative advancement (Mirtich 1996): bounds on a block's motion rule out the terrain that it
// cannot reach in a substep, and tell for how long it need not look again.
#pragma once

#include "scree/physics/contact/posed_hull.hpp"
#include "scree/physics/triangle.hpp"

namespace scree::dem {

struct SweptMotion {
  Vec3 velocity, acceleration, spin;
  double top_spin = 0;          // rad/s that it can reach in flight
  double top_acceleration = 0;  // m/s2 that its centre can reach in flight, if the ground shakes
};

// A patch is out of reach if a plane separates it from the hull at both ends of the substep, by
// more than the path sags in between. The same planes bound the time until the next contact.
class SweptHull {
 public:
  // It looks this many substeps ahead.
  static constexpr double kMaxSubsteps = 12;

  // Whatever comes within `closed` of the hull counts as a contact.
  SCREE_FUNCTION SweptHull(const PosedHull& block, const SweptMotion& motion, double substep,
                           double closed, double substeps_ahead = kMaxSubsteps)
      : block_(block),
        motion_(motion),
        substep_(substep),
        closed_(closed),
        safe_time_(substeps_ahead * substep) {
    acceleration_ = max(norm(motion.acceleration), motion.top_acceleration);
    drift_ = motion.top_spin * block.hull.swing + 0.5 * acceleration_ * safe_time_;
    top_speed_ = norm(motion.velocity) + 0.5 * acceleration_ * safe_time_;
    // Precession adds at most 1 / sqrt(3) of the centripetal acceleration of a steady spin.
    max_acceleration_ = acceleration_ + 1.6 * square(motion.top_spin) *
                                            (block.hull.outer_radius - block.hull.rounding);
    shorten(substep);
  }

  SCREE_INLINE void shorten(double substep) {
    substep_ = substep;
    has_end_ = false;
    // This is twice what a steady spin would need, to allow for precession.
    sag_ = square(substep) *
           (0.125 * acceleration_ +
            0.25 * square(motion_.top_spin) * (block_.hull.outer_radius - block_.hull.rounding));
  }

  // The time in s for which all that was ruled out stays so, if only gravity, shaking and drag act.
  SCREE_INLINE double safe_time() const { return safe_time_; }
  SCREE_INLINE void narrow(double closed) { closed_ = closed; }

  // The search may skip whatever lies farther than this from the centre.
  SCREE_INLINE double horizon() const {
    return block_.hull.outer_radius + closed_ + top_speed_ * safe_time_;
  }

  SCREE_INLINE bool is_clear(double distance_squared) {
    const double reach = block_.hull.outer_radius + closed_;
    if (distance_squared <= square(reach + top_speed_ * substep_)) return false;
    if (distance_squared < square(horizon()))
      safe_time_ = (sqrt(distance_squared) - reach) / top_speed_;
    return true;
  }

  // Tests a disc or a triangle by its own plane, and a small one also by the hull's nearest face.
  template <class Patch>
  SCREE_INLINE bool is_clear(const Patch& patch, Vec3 centre, bool is_small) {
    if (is_clear_of_plane(patch.normal, block_.lowest(patch.normal), top_of(patch))) return true;
    if (!is_small) return false;
    const Clearance clear = block_.hull.convex_clearance(block_.pose.to_body(centre));
    if (clear.distance <= closed_) return false;
    const Vec3 axis = -(block_.pose.rotation * clear.normal);
    return is_clear_of_plane(axis, dot(axis, centre) + clear.distance, patch.highest(axis));
  }

  SCREE_INLINE void stop_clear() { safe_time_ = 0; }

  // A vertex no higher than this above a plane, at the start or at the end, may touch it.
  SCREE_INLINE double within_reach() const { return closed_ + sag_; }

  SCREE_INLINE const Pose& end() {
    if (!has_end_) {
      const Vec3 half_turn = 0.5 * substep_ * motion_.spin;
      const Vec3 tangent = (1 + norm_squared(half_turn) / 3) * half_turn;
      end_ = {block_.pose.position +
                  substep_ * (motion_.velocity + 0.5 * substep_ * motion_.acceleration),
              rotation_matrix({1, tangent}) * block_.pose.rotation};
      has_end_ = true;
    }
    return end_;
  }

 private:
  SCREE_INLINE static double top_of(const BoundingDisc& disc) {
    return dot(disc.normal, disc.centre) + disc.thickness;
  }
  SCREE_INLINE static double top_of(const Triangle& facet) {
    return dot(facet.normal, facet.corners[0]);
  }

  // Tests all that lies no higher than `top` along the axis. The block begins at `bottom`.
  SCREE_INLINE bool is_clear_of_plane(Vec3 axis, double bottom, double top) {
    const double gap = bottom - top - closed_;
    if (gap <= 0) return false;
    const double closing = max(-dot(motion_.velocity, axis), 0.0) + drift_;
    if (gap > closing * max(substep_, safe_time_)) return true;
    if (safe_time_ > substep_) {
      const double time = max(gap / closing, time_to_fall(axis, bottom, gap));
      if (time > substep_) {
        safe_time_ = min(safe_time_, time);
        return true;
      }
    }
    if (gap <= sag_ || PosedHull{block_.hull, end()}.lowest(axis) - top <= within_reach())
      return false;
    safe_time_ = 0;
    return true;
  }

  // A lower bound on the time in which the block drops by `gap`. If its vertices went straight
  // on, its height would be concave in time, and so above its chord. Drag may take any speed away.
  SCREE_INLINE double time_to_fall(Vec3 axis, double bottom, double gap) const {
    const Vec3 tilted = axis + safe_time_ * cross(axis, motion_.spin);
    const double later =
        dot(axis, block_.pose.position) + block_.hull.lowest(tilted * block_.pose.rotation);
    const double speed = (bottom - later) / safe_time_ + max(-dot(motion_.velocity, axis), 0.0);
    return 2 * gap / (speed + sqrt(square(speed) + 2 * max_acceleration_ * gap));
  }

  const PosedHull& block_;
  const SweptMotion& motion_;
  double substep_, closed_, safe_time_;
  double drift_;             // m/s at which it may near any plane, besides its present velocity
  double top_speed_;         // m/s, of its centre, on average over the time that it looks ahead
  double max_acceleration_;  // m/s2, of any of its points
  double acceleration_, sag_;
  Pose end_;
  bool has_end_ = false;
};

// A larger group of facets is rarely separated from the block by one plane.
SCREE_INLINE bool is_worth_testing(const BoundingDisc& disc, const Hull& hull) {
  return disc.radius < 3 * hull.outer_radius;
}

}  // namespace scree::dem

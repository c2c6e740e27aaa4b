// Finds an island's closed contacts, and the time of its next impact within a substep.
#pragma once

#include "scree/solver/dem/ccd/workspace.hpp"
#include "scree/solver/dem/collision/contact_cache_builder.hpp"
#include "scree/solver/dem/collision/stem_contacts.hpp"

namespace scree::dem {

class TimeOfImpact {
 public:
  // If the substep may not be cut, what would close within it counts as closed now. If it
  // `may_hit`, an impact now ends the search for later ones.
  SCREE_INLINE TimeOfImpact(const Workspace& work, const Island& island, const WorldView& around,
                            double substep, bool may_cut, bool may_hit)
      : work_(work),
        around_(around),
        contacts_(work.contacts + island.first_contact()),
        substep_(substep),
        may_cut_(may_cut),
        may_hit_(may_hit) {
    work.for_members(island,
                     [&](int id, Block& block, Body& body) { meet_fixed(id, block, body); });
    for (int p = 0; p < island.pair_count; ++p) meet(work.pairs[island.first_pair + p]);
  }

  SCREE_INLINE int count() const { return count_; }
  SCREE_INLINE double next_impact() const { return next_impact_; }
  SCREE_INLINE bool expects_impact() const { return expects_impact_; }

 private:
  SCREE_INLINE Vec3 in_plane(Vec3 v) const { return around_.planar ? Vec3{v.x, 0, v.z} : v; }
  SCREE_INLINE ContactMargin reach_of(double travel, double skin) const {
    return {travel + skin, skin, may_cut_ ? 2.0 : 0.0};
  }

  SCREE_INLINE void meet_fixed(int id, Block& block, Body& body) {
    if (block.is_held()) return;
    const Hull& hull = work_.hull_of(id);
    Manifold manifold(contacts_ + count_, hull.inner_radius);
    if (block.clear_for < substep_ && !around_.terrain.empty())
      meet_terrain(id, block, body, manifold);
    if (!around_.map_features.stem_grid.empty()) meet_stems(id, block, body, manifold);
    if (around_.has_walls) meet_walls(id, body, manifold);
    count_ += manifold.count();
  }

  // Takes in one block's touches with the terrain.
  struct GroundSink {
    TimeOfImpact& all;
    int id;
    const Block& block;
    Body& body;
    Manifold& manifold;
    double skin;
    SweptHull* course = nullptr;
    bool seeks_drag = false;

    SCREE_INLINE bool matters(const ContactPoint& touch) const {
      return seeks_drag || all.around_.planar || touch.gap <= skin ||
             all.time_to_close({touch.point - block.sink, touch.normal, touch.gap}, id, kGround) <
                 all.horizon();
    }

    SCREE_FUNCTION void take(ContactPoint touch, int piece) {
      const Ground& ground = all.around_.terrain.ground_at(piece, touch.point);
      touch.point -= block.sink;
      const Vec3 velocity = body.velocity_at(touch.point - body.pose.position);
      const double rise = dot(velocity, touch.normal);
      body.drag.include(ground, touch.gap, rise, all.substep_);
      const double horizon = all.horizon();
      const bool closed = all.is_closed(touch, id, kGround, skin);
      if (closed) {
        Contact c = all.contact_at(touch, id, kGround, skin);
        const ContactCoefficients coefficients =
            ground.coefficients({velocity, touch.normal, block.mass, block.slip});
        c.friction = coefficients.friction;
        c.restitution = coefficients.restitution;
        c.lever = ground.rolling > 0 ? ground.rolling * norm(c.arm_a) : 0;
        c.ground = &ground;
        manifold.add(c);
        all.expects_impact_ =
            all.expects_impact_ || (all.may_hit_ && all.may_cut_ && rise < -kImpactSpeed);
      }
      if (!course) return;
      if (all.horizon() < horizon) course->shorten(all.horizon());
      // The rest of the layer has nothing to add.
      if (seeks_drag && (closed || body.drag.lasts(all.substep_))) {
        seeks_drag = false;
        course->narrow(skin + all.around_.tallest_bump);
      }
    }
  };

  // Nothing later can matter.
  SCREE_INLINE double horizon() const { return expects_impact_ ? 0 : min(substep_, next_impact_); }

  SCREE_INLINE void meet_terrain(int id, Block& block, Body& body, Manifold& manifold) {
    const Hull& hull = work_.hull_of(id);
    const double skin = skin_of(hull), bumps = around_.tallest_bump;
    const TerrainQuery probe{around_.terrain,
                             reach_of(body.travel + around_.drag_reach + bumps, skin), bumps > 0,
                             block.bump_seed};
    // Raising the block by its scar's depth lowers the terrain.
    const Pose raised{body.pose.position + block.sink, body.pose.rotation};
    const PosedHull solid{hull, raised};
    Motion motion{body.velocity, body.acceleration, body.spin};
    GroundSink sink{*this, id, block, body, manifold, skin};
    block.clear_for = 0;
    // The list knows nothing of a layer of drag that the block may be in without touching.
    if (work_.caches && collide_from_cache(solid, motion, probe, sink) &&
        (around_.drag_reach == 0 || manifold.count() > 0))
      return;

    motion.top_spin =
        sqrt(max(dot(body.spin, body.angular_momentum), 0.0) * body.max_inverse_inertia);
    SweptHull course(solid, motion, substep_, skin + bumps + around_.drag_reach);
    if (horizon() < substep_) course.shorten(horizon());
    sink.course = &course;
    sink.seeks_drag = around_.drag_reach > 0;
    search_terrain(solid, probe, sink);
    block.clear_for = course.clear_for();
  }

  SCREE_OUTLINED static void search_terrain(const PosedHull& solid, const TerrainQuery& probe,
                                            GroundSink& sink) {
    collide_terrain(solid, *sink.course, probe, sink);
  }

  // Returns false if the block has no list that holds for the substep, and gets none.
  SCREE_INLINE bool collide_from_cache(const PosedHull& solid, const Motion& motion,
                                       const TerrainQuery& probe, GroundSink& sink) const {
    ContactCache& list = work_.caches[sink.id];
    const ContactCacheBuilder listing(list, solid.hull, around_.terrain, sink.skin,
                                      around_.tallest_bump);
    for (bool is_new = false;; is_new = true) {
      if (list.terms.turn > 0) {
        const Drift drift(list.terms, solid.pose, motion, substep_);
        if (drift.is_within(list.terms)) {
          if (list.count == ContactCache::kUnmade) listing.make();
          collide_cached(solid, list, drift, probe, sink);
          return true;
        }
        list.terms.turn = 0;
      }
      Vec3 arm;
      if (is_new || !work_.warm_starts[sink.id].find_pivot(arm) ||
          !listing.begin(solid.pose, solid.pose.position + arm, motion, substep_))
        return false;
    }
  }

  SCREE_OUTLINED void meet_stems(int id, const Block& block, const Body& body, Manifold& manifold) {
    const PosedHull solid = work_.solid_of(id);
    const ContactMargin reach = reach_of(body.travel, skin_of(solid.hull));
    collide_stems(solid, block, around_.map_features, reach.margin,
                  [&](ContactPoint touch, const StandingStem& tree) {
                    if (!is_closed(touch, id, kGround, reach.skin)) return;
                    Contact c = contact_at(touch, id, kGround, reach.skin);
                    c.friction = kStemFriction;
                    c.stem = &tree;
                    manifold.add(c);
                  });
  }

  SCREE_OUTLINED void meet_walls(int id, const Body& body, Manifold& manifold) {
    const ContactMargin reach = reach_of(body.travel, skin_of(work_.hull_of(id)));
    collide_walls(work_.solid_of(id), around_.closed, reach, [&](ContactPoint touch, int axis) {
      if (!is_closed(touch, id, kGround, reach.skin)) return;
      Contact c = contact_at(touch, id, kGround, reach.skin);
      c.friction = around_.sticks(axis) ? 1 : 0;
      manifold.add(c);
    });
  }

  SCREE_OUTLINED void meet(BlockPair pair) {
    const PosedHull first = work_.solid_of(pair.first), second = work_.solid_of(pair.second);
    const ContactMargin reach =
        reach_of(work_.bodies[pair.first].travel + work_.bodies[pair.second].travel,
                 min(skin_of(first.hull), skin_of(second.hull)));
    const double apart = norm(first.pose.position - second.pose.position);
    if (apart > first.hull.outer_radius + second.hull.outer_radius + reach.margin) return;
    const Block &a = work_.blocks[pair.first], &b = work_.blocks[pair.second];
    if (a.is_held() || b.is_held()) return;
    Manifold manifold(contacts_ + count_, min(first.hull.inner_radius, second.hull.inner_radius));
    collide_hulls(first, second, reach, [&](ContactPoint touch) {
      if (!is_closed(touch, pair.first, pair.second, reach.skin)) return;
      Contact c = contact_at(touch, pair.first, pair.second, reach.skin);
      c.friction = 0.5 * (a.friction + b.friction);
      c.restitution = 0.5 * (a.restitution + b.restitution);
      manifold.add(c);
    });
    count_ += manifold.count();
  }

  SCREE_INLINE Vec3 arm_of(int id, const ContactPoint& touch) const {
    return id == kGround ? Vec3{} : in_plane(touch.point - work_.bodies[id].pose.position);
  }
  SCREE_INLINE Contact contact_at(const ContactPoint& touch, int first, int second,
                                  double skin) const {
    return {.touch = touch,
            .first = first,
            .second = second,
            .skin = skin,
            .arm_a = arm_of(first, touch),
            .arm_b = arm_of(second, touch)};
  }

  // An open touch only says when it will close. In plane strain, turns the normal into the plane.
  SCREE_FUNCTION bool is_closed(ContactPoint& touch, int first, int second, double skin) {
    if (around_.planar) {
      if (fabs(touch.normal.y) > 0.99) return false;
      touch.normal = unit(in_plane(touch.normal));
    }
    if (touch.gap <= skin) return true;

    const double time = time_to_close(touch, first, second);
    if (time >= substep_) return false;
    if (may_cut_) next_impact_ = min(next_impact_, time);
    return !may_cut_;
  }

  // Exact only if it is within the substep. Without cuts, the present speed alone must close it.
  SCREE_INLINE double time_to_close(const ContactPoint& touch, int first, int second) const {
    double speed = 0, gain = 0;
    const auto include = [&](int id, double sign) {
      const Vec3 arm = arm_of(id, touch);
      speed += sign * dot(work_.bodies[id].velocity_at(arm), touch.normal);
      gain += sign * dot(work_.bodies[id].acceleration + work_.swerve(id, arm), touch.normal);
    };
    include(first, -1);
    if (second != kGround) include(second, 1);
    gain = may_cut_ ? max(gain, 0.0) : 0;
    if (substep_ * (speed + 0.5 * substep_ * gain) <= touch.gap) return kInfinity;
    return 2 * touch.gap / (speed + sqrt(speed * speed + 2 * gain * touch.gap));
  }

  const Workspace& work_;
  const WorldView& around_;
  Contact* contacts_;
  double substep_;
  bool may_cut_, may_hit_, expects_impact_ = false;
  int count_ = 0;
  double next_impact_ = kInfinity;
};

}  // namespace scree::dem

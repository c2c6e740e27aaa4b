// Finds an island's closed contacts, and its next time of impact within a substep.
#pragma once

#include "scree/physics/contact/narrow_phase.hpp"
#include "scree/solver/dem/ccd/workspace.hpp"
#include "scree/solver/dem/collision/contact_cache_builder.hpp"
#include "scree/solver/dem/collision/stems_and_walls.hpp"
#include "scree/solver/dem/constraints/coefficients.hpp"

namespace scree::dem {

// A fence may catch a block in the middle of a step.
SCREE_INLINE bool is_static(const Block& block) { return block.is_fixed || block.is_held(); }

class TimeOfImpact {
 public:
  // With `may_cut` the substep may end early at an impact. Without, a contact that would close
  // within it counts as closed now. `may_hit` says that no impact has been resolved at this instant
  // yet, so one that is due now ends the search for later ones.
  SCREE_INLINE TimeOfImpact(const Workspace& work, const Island& island, const WorldView& world,
                            double substep, bool may_cut, bool may_hit)
      : work_(work),
        world_(world),
        contacts_(work.contacts + island.first_contact()),
        substep_(substep),
        may_cut_(may_cut),
        may_hit_(may_hit) {
    work.for_members(island, [&](int i, Block& block, IslandBody& body) {
      if (is_static(block)) return;
      ContactReducer manifold(contacts_ + count_, work.members.hull(i).inner_radius);
      if (block.safe_time < substep && !world.terrain.empty())
        add_terrain(i, block, body, manifold);
      if (!world.map_features.stem_grid.empty() || world.has_walls)
        add_stems_and_walls(i, manifold);
      count_ += manifold.count();
    });
    for (int p = 0; p < island.pair_count; ++p) add_pair(work.pairs[island.first_pair + p]);
  }

  SCREE_INLINE int count() const { return count_; }
  SCREE_INLINE double next_impact() const { return next_impact_; }
  SCREE_INLINE bool expects_impact() const { return expects_impact_; }

 private:
  SCREE_INLINE Vec3 in_plane(Vec3 v) const { return world_.planar ? Vec3{v.x, 0, v.z} : v; }
  SCREE_INLINE ContactMargin margins_for(double travel, double skin) const {
    return {travel + skin, skin, may_cut_ ? 2.0 : 0.0};
  }
  // No contact that closes later than this can matter.
  SCREE_INLINE double horizon() const { return expects_impact_ ? 0 : min(substep_, next_impact_); }

  // Receives one block's contacts from collide_terrain().
  struct GroundListener {
    TimeOfImpact& toi;
    int i;
    const Block& block;
    IslandBody& body;
    ContactReducer& manifold;
    double skin;
    SweptHull* swept = nullptr;
    bool seeks_drag = false;

    SCREE_INLINE bool accepts(const ContactPoint& found) const {
      return seeks_drag || toi.world_.planar || found.gap <= skin ||
             toi.time_to_close({found.point - block.scar_offset, found.normal, found.gap}, i,
                               kGround) < toi.horizon();
    }

    SCREE_FUNCTION void add_contact(ContactPoint found, int piece) {
      const Ground& ground = toi.world_.terrain.ground_at(piece, found.point);
      found.point -= block.scar_offset;
      const Vec3 velocity = body.at(found.point - body.pose.position);
      const double rise = dot(velocity, found.normal);
      body.drag.include(ground, found.gap, rise, toi.substep_);
      const double horizon = toi.horizon();
      const bool closed = toi.is_closed(found, i, kGround, skin);
      if (closed) {
        Contact c =
            toi.make_contact(found, i, kGround, skin,
                             coefficients_on(block, piece, &ground, velocity, found.normal));
        c.surface = piece, c.ground = &ground;
        manifold.add(c);
        if (toi.may_hit_ && toi.may_cut_ && rise < -kImpactSpeed) toi.expects_impact_ = true;
      }
      if (!swept) return;
      if (toi.horizon() < horizon) swept->shorten(toi.horizon());
      // Once the drag is known for the whole substep, only hard contact is left to find.
      if (seeks_drag && (closed || body.drag.lasts(toi.substep_))) {
        seeks_drag = false;
        swept->narrow(skin + toi.world_.tallest_bump);
      }
    }
  };

  SCREE_INLINE void add_terrain(int i, Block& block, IslandBody& body, ContactReducer& manifold) {
    const Hull& hull = work_.members.hull(i);
    const double skin = skin_of(hull), bumps = world_.tallest_bump;
    const TerrainQuery query{world_.terrain,
                             margins_for(body.travel + world_.drag_reach + bumps, skin), bumps > 0,
                             block.ground_seed};
    // Raising the block by its scar's depth has the effect of lowering the terrain.
    const Pose raised{body.pose.position + block.scar_offset, body.pose.rotation};
    const PosedHull posed{hull, raised};
    SweptMotion motion{body.velocity, body.acceleration, body.spin};
    GroundListener listener{*this, i, block, body, manifold, skin};
    block.safe_time = 0;
    // The cache misses a layer of drag that the block is in without touching the ground.
    if (work_.caches && collide_from_cache(posed, motion, query, listener) &&
        (world_.drag_reach == 0 || manifold.count() > 0))
      return;

    motion.top_spin =
        sqrt(max(dot(body.spin, body.angular_momentum), 0.0) * block.max_inverse_inertia);
    motion.top_acceleration = work_.top_acceleration;
    SweptHull swept(posed, motion, substep_, skin + bumps + world_.drag_reach);
    if (horizon() < substep_) swept.shorten(horizon());
    listener.swept = &swept;
    listener.seeks_drag = world_.drag_reach > 0;
    search_terrain(posed, query, listener);
    block.safe_time = swept.safe_time();
  }

  SCREE_OUTLINED static void search_terrain(const PosedHull& posed, const TerrainQuery& query,
                                            GroundListener& listener) {
    collide_terrain(posed, *listener.swept, query, listener);
  }

  // Returns false if the block has no cache that is valid for the substep, and gets none.
  SCREE_INLINE bool collide_from_cache(const PosedHull& posed, const SweptMotion& motion,
                                       const TerrainQuery& query, GroundListener& listener) const {
    ContactCache& cache = work_.caches[listener.i];
    const ContactCacheBuilder builder(cache, posed.hull, world_.terrain, listener.skin,
                                      world_.tallest_bump);
    for (bool is_new = false;; is_new = true) {
      if (cache.bounds.turn > 0) {
        const Drift drift(cache.bounds, posed.pose, motion, substep_);
        if (drift.is_within(cache.bounds)) {
          if (cache.count == ContactCache::kUnmade) builder.make();
          collide_cached(posed, cache, drift, query, listener);
          return true;
        }
        cache.bounds.turn = 0;
      }
      Vec3 arm;
      if (is_new || !work_.warm_starts[listener.i].find_pivot(arm) ||
          !builder.begin(posed.pose, posed.pose.position + arm, motion, substep_))
        return false;
    }
  }

  SCREE_OUTLINED void add_stems_and_walls(int i, ContactReducer& manifold) {
    const BodyRef body = work_.members[i];
    const ContactMargin margins = margins_for(work_.bodies[i].travel, skin_of(body.hull));
    collide_stems_and_walls(work_.posed(i), body.barriers, world_, margins,
                            [&](ContactPoint found, int surface, const StandingStem* stem) {
                              if (!is_closed(found, i, kGround, margins.skin)) return;
                              Contact c = make_contact(
                                  found, i, kGround, margins.skin,
                                  coefficients_on(body.block, surface, nullptr, {}, {}));
                              c.surface = surface, c.stem = stem;
                              manifold.add(c);
                            });
  }

  SCREE_OUTLINED void add_pair(BlockPair pair) {
    const auto radius = [&](int i) {
      return free_radius(work_.members.blocks[i], work_.members.hull(i));
    };
    const bool is_swapped = radius(pair.second) < radius(pair.first);
    const int a = is_swapped ? pair.second : pair.first, b = is_swapped ? pair.first : pair.second;
    const Block &block_a = work_.members.blocks[a], &block_b = work_.members.blocks[b];
    if (is_static(block_a) || block_b.is_held()) return;
    const PosedHull first = work_.posed(a), second = work_.posed(b);
    const ContactMargin margins = margins_for(work_.bodies[a].travel + work_.bodies[b].travel,
                                              min(skin_of(first.hull), skin_of(second.hull)));
    const double apart = norm(first.pose.position - second.pose.position);
    if (apart > first.hull.outer_radius + second.hull.outer_radius + margins.margin) return;
    ContactReducer manifold(contacts_ + count_,
                            min(first.hull.inner_radius, second.hull.inner_radius));
    collide_hulls(first, second, margins, [&](ContactPoint found) {
      if (is_closed(found, a, b, margins.skin))
        manifold.add(
            make_contact(found, a, b, margins.skin, coefficients_between(block_a, block_b)));
    });
    count_ += manifold.count();
  }

  SCREE_INLINE Vec3 arm_of(int i, const ContactPoint& found) const {
    return i == kGround ? Vec3{} : in_plane(found.point - work_.bodies[i].pose.position);
  }
  SCREE_INLINE Contact make_contact(const ContactPoint& found, int a, int b, double skin,
                                    const ContactCoefficients& coefficients) const {
    Contact c{};
    c.a = a, c.arm_a = arm_of(a, found);
    c.b = b, c.arm_b = arm_of(b, found);
    c.point = found.point, c.normal = found.normal, c.gap = found.gap, c.skin = skin;
    c.friction = coefficients.friction, c.restitution = coefficients.restitution;
    if (coefficients.rolling > 0) c.rolling.arm = coefficients.rolling * norm(c.arm_a);
    return c;
  }

  // An open contact only bounds the next time of impact. In plane strain, this also turns the
  // normal into the plane.
  SCREE_FUNCTION bool is_closed(ContactPoint& found, int a, int b, double skin) {
    if (world_.planar) {
      if (fabs(found.normal.y) > 0.99) return false;
      found.normal = unit(in_plane(found.normal));
    }
    if (found.gap <= skin) return true;

    const double time = time_to_close(found, a, b);
    if (time >= substep_) return false;
    if (may_cut_) next_impact_ = min(next_impact_, time);
    return !may_cut_;
  }

  // The gap is taken as quadratic in time, or as linear if the substep may not be cut. The result
  // is infinite if the gap stays open throughout the substep.
  SCREE_INLINE double time_to_close(const ContactPoint& found, int a, int b) const {
    double speed = 0, acceleration = 0;
    const auto include = [&](int i, double sign) {
      const Vec3 arm = arm_of(i, found);
      speed += sign * dot(work_.bodies[i].at(arm), found.normal);
      acceleration +=
          sign * dot(work_.bodies[i].acceleration + work_.centripetal(i, arm), found.normal);
    };
    include(a, -1);
    if (b != kGround) include(b, 1);
    acceleration = may_cut_ ? max(acceleration, 0.0) : 0;
    if (substep_ * (speed + 0.5 * substep_ * acceleration) <= found.gap) return kInfinity;
    return 2 * found.gap / (speed + sqrt(speed * speed + 2 * acceleration * found.gap));
  }

  const Workspace& work_;
  const WorldView& world_;
  Contact* contacts_;
  double substep_;
  bool may_cut_, may_hit_, expects_impact_ = false;
  int count_ = 0;
  double next_impact_ = kInfinity;
};

}  // namespace scree::dem

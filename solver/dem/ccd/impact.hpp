// An instant at which some of an island's closed contacts approach.
#pragma once

#include "scree/solver/dem/ccd/island_solver.hpp"
#include "scree/solver/dem/ccd/workspace.hpp"
#include "scree/solver/dem/collision/soft_ground.hpp"

namespace scree::dem {

class Impact {
 public:
  SCREE_INLINE Impact(const Workspace& work, const Island& island, const WorldView& around,
                      const IslandSolver& impulses, double time)
      : work_(work), island_(island), around_(around), impulses_(impulses), time_(time) {}

  // Returns false if the soil or a stem gave way, so that other contacts may still approach.
  SCREE_OUTLINED bool resolve() const {
    const Contact* strike = nullptr;
    double skin = 0;
    work_.for_members(island_, [](int, const Block&, Body& body) { body.approach = 0; });
    for (int i = 0; i < impulses_.count; ++i) {
      Contact& c = impulses_.contacts[i];
      skin = max(skin, c.skin);
      const double approach = impulses_.approach(c);
      if (approach <= kImpactSpeed) continue;
      if (c.stem && (!strike || approach > impulses_.approach(*strike))) strike = &c;
      if (c.ground && meets_ground(c, approach)) return false;
      for (const int id : {c.first, c.second}) {
        if (id == kGround || c.stem || approach <= work_.bodies[id].approach) continue;
        work_.bodies[id].approach = approach;
        work_.bodies[id].fastest = i;
      }
    }
    // A bounce that would hardly clear the skin is no bounce, so bouncing ends.
    const double least_bounce = 4 * sqrt(norm(around_.gravity) * skin);
    const bool held =
        strike ? strike_stem(*strike, least_bounce) : impulses_.collide(least_bounce, kInfinity);
    work_.for_members(island_, [&](int id, Block& block, const Body& body) {
      if (body.approach > work_.queue.slowest_impact) {
        Event impact =
            event(EventKind::kImpact, id, impulses_.contacts[body.fastest], body.approach);
        impact.absorbed = impact.moment.kinetic - kinetic_after(id);
        work_.queue.note(impact);
      }
      block.velocity = body.velocity;
      block.angular_momentum = body.angular_momentum;
    });
    return held;
  }

 private:
  SCREE_FUNCTION Event event(EventKind kind, int id, const Contact& c, double approach) const {
    Block& block = work_.blocks[id];
    Event e = Observer(id, block, work_.hull_of(id), around_, work_.queue)
                  .event(kind, moment_of(block, block.spin(), time_));
    e.index = id == c.first ? c.second : c.first;
    e.approach = approach;
    e.point = c.touch.point;
    e.spot = work_.bodies[id].pose.to_body(c.touch.point);
    e.heading = -(block.velocity * work_.bodies[id].pose.rotation);
    return e;
  }
  SCREE_INLINE double kinetic_after(int id) const {
    const Body& body = work_.bodies[id];
    return 0.5 * (work_.blocks[id].mass * norm_squared(body.velocity) +
                  dot(body.spin, body.angular_momentum));
  }

  // Returns true if the block sinks in.
  SCREE_FUNCTION bool meets_ground(const Contact& c, double approach) const {
    Block& block = work_.blocks[c.first];
    if (!start_scar(block, work_.hull_of(c.first), *c.ground, c.touch.normal)) return false;
    if (approach > work_.queue.slowest_impact)
      work_.queue.note(event(EventKind::kImpact, c.first, c, approach));
    return true;
  }

  SCREE_FUNCTION bool strike_stem(const Contact& c, double least_bounce) const {
    Block& block = work_.blocks[c.first];
    const StandingStem& tree = *c.stem;
    const double left = capacity_left(block, around_.map_features, tree.id, tree.stem.capacity);
    const bool is_first = block.strikes.left_in(tree.id, kInfinity) == kInfinity;
    Event strike = event(EventKind::kStrike, c.first, c, impulses_.approach(c));
    const bool held = impulses_.collide(least_bounce, left);
    strike.index = tree.id;
    strike.outcome = held ? Outcome::kHeld : Outcome::kBroke;
    strike.absorbed = strike.moment.kinetic - kinetic_after(c.first);
    // A block that leans or rubs on a stem is told of once.
    strike.is_first = is_first;
    if (is_first || !held || strike.approach > work_.queue.slowest_impact) work_.queue.note(strike);
    if (around_.map_features.is_shared) {
      strike.kind = EventKind::kLoad;
      strike.outcome = held ? Outcome::kPassed : Outcome::kBroke;
      strike.absorbed = clamp(strike.absorbed, 0.0, (1 - 1e-9) * left);
      work_.queue.note(strike);
    }
    // One that holds has a little left, and has lost a little.
    block.strikes.note(tree.id,
                       held ? clamp(left - strike.absorbed, 1e-9 * left, (1 - 1e-9) * left) : 0);
    return held;
  }

  const Workspace& work_;
  const Island& island_;
  const WorldView& around_;
  const IslandSolver& impulses_;
  double time_;
};

}  // namespace scree::dem

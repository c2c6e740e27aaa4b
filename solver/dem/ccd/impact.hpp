// An impact in an island: the impact law, what gives way under it, and its events.
#pragma once

#include "scree/solver/dem/ccd/island_solver.hpp"
#include "scree/solver/dem/ccd/workspace.hpp"
#include "scree/solver/dem/collision/soil_contact.hpp"

namespace scree::dem {

class Impact {
 public:
  SCREE_INLINE Impact(const Workspace& work, const Island& island, const WorldView& world,
                      const IslandSolver& solver, double time)
      : work_(work), island_(island), world_(world), solver_(solver), time_(time) {}

  // Returns false if the soil or a stem gave way, so that contacts may still approach.
  SCREE_OUTLINED bool resolve() const {
    const Contact* strike = nullptr;
    double skin = 0;
    work_.for_members(island_, [](int, const Block&, IslandBody& body) { body.approach = 0; });
    for (int c = 0; c < solver_.count; ++c) {
      const Contact& contact = solver_.contacts[c];
      skin = max(skin, contact.skin);
      const double approach = solver_.approach(contact);
      if (approach <= kImpactSpeed) continue;
      if (contact.stem && (!strike || approach > solver_.approach(*strike))) strike = &contact;
      if (contact.ground && sinks_in(contact, approach)) return false;
      for (const int i : {contact.a, contact.b}) {
        if (i == kGround || contact.stem || approach <= work_.bodies[i].approach) continue;
        work_.bodies[i].approach = approach;
        work_.bodies[i].fastest = c;
      }
    }
    tilt_rough_ground();
    // A rebound that would hardly clear the skin is left out, so that bouncing comes to an end.
    const double min_bounce = 4 * sqrt(norm(world_.gravity) * skin);
    const auto result =
        strike ? strike_stem(*strike, min_bounce) : solver_.solve_impact(min_bounce, kInfinity);
    work_.for_members(island_, [&](int i, const Block&, const IslandBody& body) {
      if (body.approach <= work_.queue.slowest_impact) return;
      const Contact& contact = solver_.contacts[body.fastest];
      Event impact = event(i, contact, body.approach);
      impact.absorbed =
          contact.b == kGround ? impact.moment.kinetic - kinetic_after(i) : result.absorbed;
      work_.queue.push(impact);
    });
    work_.for_members(island_, [&](int, Block& block, const IslandBody& body) {
      block.velocity = body.velocity;
      block.angular_momentum = body.angular_momentum;
    });
    return result.is_stopped;
  }

 private:
  // The blocks still have the motion from before the impact.
  SCREE_FUNCTION Event event(int i, const Contact& contact, double approach) const {
    const int other = i == contact.a ? contact.b : contact.a;
    const Block& block = work_.members.blocks[i];
    const Vec3 others = other == kGround ? Vec3{} : work_.members.blocks[other].velocity;
    Event impact = impact_event(block, work_.id_of(other), time_, contact.point,
                                others - block.velocity, approach);
    impact.height = plumb_height(block, block.position, world_);
    return impact;
  }
  SCREE_INLINE double kinetic_after(int i) const {
    const IslandBody& body = work_.bodies[i];
    return 0.5 * (work_.members.blocks[i].mass * norm_squared(body.velocity) +
                  dot(body.spin, body.angular_momentum));
  }

  SCREE_FUNCTION bool sinks_in(const Contact& contact, double approach) const {
    const BodyRef body = work_.members[contact.a];
    const Ground& ground = *contact.ground;
    if (ground.yields() ? !enter_soil(body.block, body.hull, ground,
                                      {contact.point, contact.normal}, approach, world_, time_)
                        : !start_scar(body.block, body.hull, ground, contact.normal))
      return false;
    if (approach <= work_.queue.slowest_impact) return true;
    Event impact = event(contact.a, contact, approach);
    // Soil takes its time. The blow is the energy that stopping the approach would absorb.
    const Mat3 mobility = work_.bodies[contact.a].mobility(contact.arm_a);
    if (ground.yields())
      impact.absorbed = 0.5 * square(approach) / dot(contact.normal, mobility * contact.normal);
    work_.queue.push(impact);
    return true;
  }

  // On rigid ground the undulation only tilts an impact. A slope that falls away faster than the
  // block approaches is not struck.
  SCREE_FUNCTION void tilt_rough_ground() const {
    for (Contact* c = solver_.contacts; c < solver_.contacts + solver_.count; ++c) {
      if (!c->ground || c->ground->yields() || c->ground->roughness_slope == 0) continue;
      const double approach = solver_.approach(*c);
      if (approach < Scar::kSeatingSpeed) continue;
      const BodyRef body = work_.members[c->a];
      const double slope = decorrelation(body.block.velocity, c->normal, world_.gravity) *
                           missing_slope(world_.terrain, c->ground->in_run(body.block.ground_seed),
                                         body.hull, c->point, c->normal);
      const std::uint64_t seed = body.block.ground_seed;
      const Vec3 way = way_to_first_crossing(c->point, c->normal, body.block.velocity,
                                             world_.gravity, slope, seed);
      Vec3 normal = undulation_at(c->point + way, c->normal, slope, seed).normal;
      if (world_.planar) normal = unit(Vec3{normal.x, 0, normal.z});
      // Another part of the block meets the tilted ground first.
      const Mat3& rotation = work_.bodies[c->a].pose.rotation;
      const auto support = [&](Vec3 up) {
        return rotation * body.hull.lowest_vertex(up * rotation) - body.hull.rounding * up;
      };
      Vec3 arm = c->arm_a + support(normal) - support(c->normal);
      if (world_.planar) arm.y = 0;
      if (dot(work_.bodies[c->a].at(arm), normal) < 0) c->normal = normal, c->arm_a = arm;
    }
  }

  SCREE_FUNCTION IslandSolver::ImpactResult strike_stem(const Contact& contact,
                                                        double min_bounce) const {
    BarrierHistory& history = work_.members.barriers[contact.a];
    const StandingStem& tree = *contact.stem;
    const double left = capacity_left(history, world_.map_features, tree.id, tree.stem.capacity);
    Event strike = event(contact.a, contact, solver_.approach(contact));
    const auto result = solver_.solve_impact(min_bounce, left);
    const bool holds = result.is_stopped;
    strike.kind = EventKind::kStrike;
    strike.index = tree.id;
    strike.outcome = holds ? Outcome::kHeld : Outcome::kBroke;
    strike.absorbed = strike.moment.kinetic - kinetic_after(contact.a);
    // A block that leans or rubs on a stem is reported once.
    strike.is_first = history.left_in(tree.id, kInfinity) == kInfinity;
    if (strike.is_first || !holds || strike.approach > work_.queue.slowest_impact)
      work_.queue.push(strike);
    if (world_.map_features.is_shared) {
      strike.kind = EventKind::kLoad;
      strike.outcome = holds ? Outcome::kPassed : Outcome::kBroke;
      strike.absorbed = clamp(strike.absorbed, 0.0, (1 - 1e-9) * left);
      work_.queue.push(strike);
    }
    // A stem that holds must differ both from a whole one and from a broken one.
    history.note(tree.id,
                 holds ? clamp(left - strike.absorbed, 1e-9 * left, (1 - 1e-9) * left) : 0);
    return result;
  }

  const Workspace& work_;
  const Island& island_;
  const WorldView& world_;
  const IslandSolver& solver_;
  double time_;
};

}  // namespace scree::dem

// Steps one island in one thread, with continuous collision detection. A lone block is an island.
//
// The step is cut into substeps. Each is short enough that nothing tunnels, and ends at the next
// time of impact. A substep resolves the impacts at its start, solves the persistent contacts, and
// moves with the mean of its first and last velocity, which makes free flight exact.
#pragma once

#include "scree/physics/free_rotation.hpp"
#include "scree/solver/core/warp.hpp"
#include "scree/solver/dem/ccd/impact.hpp"
#include "scree/solver/dem/ccd/time_of_impact.hpp"

namespace scree::dem {

class IslandStepper {
 public:
  SCREE_FUNCTION IslandStepper(const Workspace& work, const Island& island, const WorldView& world)
      : work_(work),
        island_(island),
        world_(world),
        solver_{work.bodies,
                work.contacts + island.first_contact(),
                0,
                island.member_count == 1,
                work.caches == nullptr,
                work.members} {}

  // `gravity` is the apparent one.
  SCREE_INLINE void begin_step(double start_time, double dt, Vec3 gravity) {
    gravity_ = gravity;
    start_time_ = start_time;
    left_ = dt_ = dt;
    substeps_ = 0;
    cuts_left_ = max(kMaxCuts / island_.member_count, 2);
  }
  SCREE_INLINE bool is_mid_step() const { return left_ > 0; }
  // The blocks are too fast for the step to be finished.
  SCREE_INLINE bool has_failed() const { return is_mid_step() && substeps_ == kMaxSubsteps; }

  // Finds the contacts, and then resolves an impact or takes a substep. All threads of the warp
  // call it, so that they go through each stage together, but only those that are `active` work.
  SCREE_INLINE void iterate(const Warp& warp, bool active) {
    const double time = start_time_ + (dt_ - left_);
    const bool expects_impact = active && find_contacts();
    warp.reconverge();
    if (active && may_hit_ && has_impact()) {
      // If something gives way, another contact may have to stop the approach.
      may_hit_ = !Impact(work_, island_, world_, solver_, time).resolve();
      active = false;
    } else if (active && expects_impact) {
      may_hit_ = active = false;
    }
    warp.reconverge();
    if (active) {
      if (next_impact_ < substep_) {
        substep_ = next_impact_;
        --cuts_left_;
      }
      if (solver_.count > 0) move_contacts_to_midpoint();
      integrate_velocities(time);
      if (solver_.count > 0) solve_contacts();
    }
    warp.reconverge();
    if (!active) return;
    integrate_positions(time);
    left_ -= substep_;
    ++substeps_;
    may_hit_ = true;
  }

 private:
  static constexpr double kMaxTravel = 0.5;  // inner radii in a substep
  static constexpr double kMaxTurn = 0.2;    // rad in a substep
  static constexpr int kMaxSubsteps = 100'000;
  // Further impacts in a step happen at the start of their substep, and so a little early.
  static constexpr int kMaxCuts = 48;

  template <class Visit>
  SCREE_INLINE void for_members(const Visit& visit) const {
    work_.for_members(island_, visit);
  }

  // The limit in m for a substep. It is shorter where a scar or a bump must be resolved.
  SCREE_INLINE double max_travel(const Block& block, const Hull& hull) const {
    double limit = kMaxTravel * hull.inner_radius;
    if (block.is_sunk() && !block.scar.is_open())
      limit = min(limit, max(0.5 * norm(block.scar_offset), 0.1 * limit));
    return block.safe_time < left_ ? min(limit, world_.narrowest_bump / 8) : limit;
  }

  // Chooses the substep, and finds the closed contacts and the next time of impact. Returns true if
  // the search ended early, because it met an impact that is due now.
  SCREE_INLINE bool find_contacts() {
    substep_ = left_;
    for_members([&](int i, Block& block, IslandBody& body) {
      body.pose = block.pose();
      body.inverse_mass = block.is_fixed ? 0 : 1 / block.mass;
      body.velocity = block.velocity;
      body.angular_momentum = block.angular_momentum;
      body.spin = block.spin(body.pose.rotation);
      body.acceleration = gravity_ + body.inverse_mass * block.load.force;
      if (is_static(block)) body.acceleration = {};
      body.shift = {};
      body.drag = {};
      if (block.is_loaded()) block.safe_time = 0;

      const Hull& hull = work_.members.hull(i);
      const double turning = norm(body.spin), limit = max_travel(block, hull);
      body.travel = norm(body.velocity) + norm(body.acceleration) * left_ +
                    (hull.outer_radius - hull.rounding) * turning;
      if (body.travel * substep_ > limit) substep_ = limit / body.travel;
      if (turning * substep_ > kMaxTurn) substep_ = kMaxTurn / turning;
      if (block.scar.is_ploughed()) substep_ = min(substep_, block.scar.max_step);
    });
    for_members([&](int, const Block&, IslandBody& body) { body.travel *= substep_; });

    const TimeOfImpact found(work_, island_, world_, substep_, cuts_left_ > 0, may_hit_);
    solver_.count = found.count();
    next_impact_ = found.next_impact();
    if (solver_.count == 0) return false;
    for_members([&](int, Block& block, IslandBody& body) {
      body.inverse_inertia = upper(block.world_inverse_inertia(body.pose.rotation));
      block.safe_time = 0;
    });
    return found.expects_impact();
  }

  SCREE_INLINE bool has_impact() const {
    for (int c = 0; c < solver_.count; ++c) {
      if (solver_.approach(solver_.contacts[c]) > kImpactSpeed) return true;
    }
    return false;
  }

  // Persistent forces act at the middle of the substep, and bring a sticking point to rest where it
  // will be at the end. A block that pivots then neither lifts off nor gains energy.
  SCREE_FUNCTION void move_contacts_to_midpoint() const {
    const auto turn_halfway = [&](int i, Vec3& arm) {
      if (i != kGround && !work_.members.hull(i).is_sphere())
        arm += 0.5 * substep_ * cross(work_.bodies[i].spin, arm);
    };
    for (int i = 0; i < solver_.count; ++i) {
      Contact& c = solver_.contacts[i];
      const double separating = max(-solver_.approach(c), 0.0);
      c.bias =
          0.5 * substep_ * (work_.centripetal(c.a, c.arm_a) - work_.centripetal(c.b, c.arm_b)) +
          separating * c.normal;
      turn_halfway(c.a, c.arm_a);
      turn_halfway(c.b, c.arm_b);
    }
  }

  SCREE_INLINE void integrate_velocities(double time) const {
    const double h = substep_;
    for_members([&](int i, Block& block, IslandBody& body) {
      body.velocity += body.drag.velocity_change(body.velocity, h);
      body.velocity = apply_soft_drag(body.velocity, block, work_.posed(i), world_, h);
      if (work_.members.reactions)
        note_drag(work_.members[i], world_, block.velocity, body.velocity, h);
      body.velocity += h * body.acceleration;
      if (solver_.count > 0)
        body.apply_moment(h * block.load.torque);
      else
        body.angular_momentum += h * block.load.torque;
      block.contact_wrench = {};
      body.slipping = nullptr;
      if (block.scar.is_ploughed() && !is_static(block)) plough(i, block, body, time);
      if (solver_.count == 0) work_.warm_starts[i].clear();
    });
  }

  // The ground's other laws act on a block in its soil, as they would on one that touches it.
  SCREE_FUNCTION void plough(int i, Block& block, IslandBody& body, double time) const {
    const Vec3 before = body.velocity;
    const auto [moment, ground] =
        plough_soil(block, work_.posed(i), body, world_, work_.queue, time, substep_);
    body.angular_momentum += moment;
    block.safe_time = 0;
    if (ground && ground->hardens()) body.slipping = ground;
    if (ground && !body.drag.acts()) {
      body.drag.include(*ground, 0, 0, substep_);
      body.velocity += body.drag.velocity_change(body.velocity, substep_);
    }
    if (work_.members.reactions)
      note_ground_impulse(work_.members[i], world_,
                          {block.mass * (body.velocity - before), moment});
  }

  SCREE_FUNCTION void solve_contacts() const {
    const double h = substep_;
    solver_.solve_persistent([&](const Contact& c) {
      const double within = kMaxTurn * work_.members.hull(c.a).inner_radius;
      return h * work_.warm_starts[c.a].take(work_.id_of(c.b), c.arm_a, within);
    });
    solver_.note_reactions();
    solver_.correct_positions();

    for_members([&](int i, const Block&, const IslandBody&) { work_.warm_starts[i].clear(); });
    for (int i = 0; i < solver_.count; ++i) {
      const Contact& c = solver_.contacts[i];
      const Vec3 force = c.impulse / h, torque = c.rolling.impulse / h;
      work_.warm_starts[c.a].store(work_.id_of(c.b), c.arm_a, force);
      if (c.ground && c.ground->hardens()) work_.bodies[c.a].slipping = c.ground;
      Wrench& on_a = work_.members.blocks[c.a].contact_wrench;
      on_a.add(force, c.arm_a), on_a.torque += torque;
      if (c.b == kGround) continue;
      Wrench& on_b = work_.members.blocks[c.b].contact_wrench;
      on_b.add(-force, c.arm_b), on_b.torque -= torque;
    }
  }

  SCREE_INLINE void integrate_positions(double time) const {
    const double h = substep_;
    for_members([&](int i, Block& block, const IslandBody& body) {
      if (is_static(block)) return;
      const bool is_observed = block.is_released && Observer::is_needed(world_, work_.queue);
      const MotionState from =
          is_observed ? motion_state(block, block.spin(body.pose.rotation), time) : MotionState{};
      const Vec3 mean_momentum = 0.5 * (block.angular_momentum + body.angular_momentum);
      const Vec3 way = 0.5 * h * (block.velocity + body.velocity);
      block.position += way + block.scar.allowed(body.shift);
      block.orientation =
          turned(block.orientation, mean_momentum * body.pose.rotation, block.inverse_inertia, h);
      block.velocity = body.velocity;
      block.angular_momentum = body.angular_momentum;
      block.safe_time -= h;
      block.update_slip(way, body.slipping, h);
      if (!is_observed) return;
      Observer(work_.members[i], world_, work_.queue)
          .observe(from, motion_state(block, block.spin(), time + h));
    });
  }

  const Workspace& work_;
  const Island& island_;
  const WorldView& world_;
  IslandSolver solver_;
  Vec3 gravity_;
  double start_time_ = 0, dt_ = 0, left_ = 0;
  int substeps_ = 0, cuts_left_ = 0;
  bool may_hit_ = true;  // It is false from an impact until the next substep.
  double substep_ = 0, next_impact_ = kInfinity;
};

}  // namespace scree::dem

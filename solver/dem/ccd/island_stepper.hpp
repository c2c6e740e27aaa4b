// Steps a group of blocks that can reach each other, in one thread. A lone block is a group of one.
//
// The step is cut into substeps, each short enough that nothing passes through anything, and ending
// at the next impact. A substep resolves the impacts at its start, finds the lasting contact
// forces, and moves with the mean of the first and last velocity, which makes free flight exact.
#pragma once

#include "scree/physics/free_rotation.hpp"
#include "scree/solver/core/warp.hpp"
#include "scree/solver/dem/ccd/impact.hpp"
#include "scree/solver/dem/ccd/time_of_impact.hpp"

namespace scree::dem {

class IslandStepper {
 public:
  SCREE_FUNCTION IslandStepper(const Workspace& work, const Island& island, const WorldView& around)
      : work_(work),
        island_(island),
        around_(around),
        impulses_{work.bodies, work.contacts + island.first_contact(), 0,
                  island.member_count == 1} {}

  SCREE_INLINE void begin_step(double start_time, double dt) {
    start_time_ = start_time;
    left_ = step_ = dt;
    substeps_ = 0;
    cuts_left_ = max(kMostCuts / island_.member_count, 2);
  }
  SCREE_INLINE bool is_mid_step() const { return left_ > 0; }
  // The blocks are too fast for the step to be finished.
  SCREE_INLINE bool is_lost() const { return is_mid_step() && substeps_ == kMostSubsteps; }

  // Finds the contacts, and then resolves an impact or takes a substep. All threads of the warp
  // call it, so that they go through each stage together, but only those that are `active` work.
  SCREE_INLINE void iterate(const Warp& warp, bool active) {
    const double time = start_time_ + (step_ - left_);
    const bool expects_impact = active && prepare();
    warp.reconverge();
    if (active && may_hit_ && has_impact()) {
      // What gives way leaves the approach to be stopped by something else.
      may_hit_ = !Impact(work_, island_, around_, impulses_, time).resolve();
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
      if (impulses_.count > 0) aim_contacts();
      accelerate();
      if (impulses_.count > 0) bear();
    }
    warp.reconverge();
    if (!active) return;
    move(time);
    left_ -= substep_;
    ++substeps_;
    may_hit_ = true;
  }

 private:
  static constexpr double kMostTravel = 0.5;  // of the inner radius, in a substep
  static constexpr double kMostTurn = 0.2;    // rad, in a substep
  static constexpr int kMostSubsteps = 100'000;
  // Impacts beyond this many in a step happen at the start of their substep, a little early.
  static constexpr int kMostCuts = 48;

  template <class Visit>
  SCREE_INLINE void for_members(const Visit& visit) const {
    work_.for_members(island_, visit);
  }

  // m in a substep. Bumps and scars must be followed through their course.
  SCREE_INLINE double longest_travel(const Block& block, const Hull& hull, double left) const {
    double longest = kMostTravel * hull.inner_radius;
    if (block.is_sunk()) longest = min(longest, max(0.5 * norm(block.sink), 0.1 * longest));
    return block.clear_for < left ? min(longest, around_.narrowest_bump / 8) : longest;
  }

  // Chooses the substep, and finds the closed contacts and the time of the next impact. If it
  // may hit and meets one now, it need look no farther ahead, and returns true.
  SCREE_INLINE bool prepare() {
    const double left = left_;
    substep_ = left;
    for_members([&](int id, Block& block, Body& body) {
      body.pose = block.pose();
      body.inverse_mass = 1 / block.mass;
      body.max_inverse_inertia = block.max_inverse_inertia;
      body.velocity = block.velocity;
      body.angular_momentum = block.angular_momentum;
      body.spin = block.spin(body.pose.rotation);
      body.acceleration = around_.gravity + body.inverse_mass * block.load.force;
      if (block.is_held()) body.acceleration = {};
      body.shift = {};
      body.drag = {};
      if (norm_squared(block.load.force) + norm_squared(block.load.torque) > 0) block.clear_for = 0;

      const Hull& hull = work_.hull_of(id);
      const double turning = norm(body.spin), longest = longest_travel(block, hull, left);
      body.travel = norm(body.velocity) + norm(body.acceleration) * left +
                    (hull.outer_radius - hull.rounding) * turning;
      if (body.travel * substep_ > longest) substep_ = longest / body.travel;
      if (turning * substep_ > kMostTurn) substep_ = kMostTurn / turning;
    });
    for_members([&](int, const Block&, Body& body) { body.travel *= substep_; });

    const TimeOfImpact found(work_, island_, around_, substep_, cuts_left_ > 0, may_hit_);
    impulses_.count = found.count();
    next_impact_ = found.next_impact();
    if (impulses_.count == 0) return false;
    for_members([&](int, Block& block, Body& body) {
      body.inverse_inertia = block.world_inverse_inertia(body.pose.rotation);
      block.clear_for = 0;
    });
    return found.expects_impact();
  }

  SCREE_INLINE bool has_impact() const {
    for (int c = 0; c < impulses_.count; ++c) {
      if (impulses_.approach(impulses_.contacts[c]) > kImpactSpeed) return true;
    }
    return false;
  }

  // Lasting forces act at the middle of the substep, and bring a held point to rest where it will
  // be at the end. A block that pivots then neither lifts off nor gains energy.
  SCREE_FUNCTION void aim_contacts() const {
    const auto halfway = [&](int id, Vec3& arm) {
      if (id != kGround && !work_.hull_of(id).is_sphere())
        arm += 0.5 * substep_ * cross(work_.bodies[id].spin, arm);
    };
    for (int i = 0; i < impulses_.count; ++i) {
      Contact& c = impulses_.contacts[i];
      const double leaving = max(-impulses_.approach(c), 0.0);
      const Vec3 swerve = work_.swerve(c.first, c.arm_a) - work_.swerve(c.second, c.arm_b);
      c.offset = 0.5 * substep_ * swerve + leaving * c.touch.normal;
      halfway(c.first, c.arm_a);
      halfway(c.second, c.arm_b);
    }
  }

  SCREE_INLINE void accelerate() const {
    const double h = substep_;
    for_members([&](int id, Block& block, Body& body) {
      body.velocity += body.drag.velocity_change(body.velocity, h);
      body.velocity = braked(body.velocity, block, work_.solid_of(id), around_, h);
      body.velocity += h * body.acceleration;
      if (impulses_.count > 0)
        body.twist(h * block.load.torque);
      else
        body.angular_momentum += h * block.load.torque;
      block.support = {};
      body.slipping = nullptr;
      if (impulses_.count == 0) work_.warm_starts[id].clear();
    });
  }

  SCREE_FUNCTION void bear() const {
    const double h = substep_;
    impulses_.bear([&](const Contact& c) {
      const double within = kMostTurn * work_.hull_of(c.first).inner_radius;
      return h * work_.warm_starts[c.first].recall(c.second, c.arm_a, within);
    });
    impulses_.separate();

    for_members([&](int id, const Block&, const Body&) { work_.warm_starts[id].clear(); });
    for (int i = 0; i < impulses_.count; ++i) {
      const Contact& c = impulses_.contacts[i];
      const Vec3 force = c.impulse / h;
      work_.warm_starts[c.first].remember(c.second, c.arm_a, force);
      work_.blocks[c.first].support.add(force, c.arm_a);
      work_.blocks[c.first].support.torque += c.moment / h;
      if (c.second != kGround) work_.blocks[c.second].support.add(-force, c.arm_b);
      if (c.ground && c.ground->hardens()) work_.bodies[c.first].slipping = c.ground;
    }
  }

  SCREE_INLINE void move(double time) const {
    const double h = substep_;
    for_members([&](int id, Block& block, const Body& body) {
      if (block.is_held()) return;
      const bool watched = block.is_released && Observer::is_needed(around_, work_.queue);
      const MotionState from =
          watched ? moment_of(block, block.spin(body.pose.rotation), time) : MotionState{};
      const Vec3 mean_momentum = 0.5 * (block.angular_momentum + body.angular_momentum);
      const Vec3 way = 0.5 * h * (block.velocity + body.velocity);
      block.position += way + body.shift;
      block.orientation =
          turned(block.orientation, mean_momentum * body.pose.rotation, block.inverse_inertia, h);
      block.velocity = body.velocity;
      block.angular_momentum = body.angular_momentum;
      block.clear_for -= h;
      block.slide(way, body.slipping, h);
      if (!watched) return;
      Observer(id, block, work_.hull_of(id), around_, work_.queue)
          .follow(from, moment_of(block, block.spin(), time + h));
    });
  }

  const Workspace& work_;
  const Island& island_;
  const WorldView& around_;
  IslandSolver impulses_;
  double start_time_ = 0, step_ = 0, left_ = 0;
  int substeps_ = 0, cuts_left_ = 0;
  bool may_hit_ = true;
  double substep_ = 0, next_impact_ = kInfinity;
};

}  // namespace scree::dem

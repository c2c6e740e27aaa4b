// Steps a group of blocks that can reach each other, in one thread. A lone block is a group of one.
//
// The step is cut into substeps, each short enough that nothing passes through anything, and ending
// at the next impact. A substep resolves the impacts at its start, finds the lasting contact
// forces, and moves with the mean of the first and last velocity, which makes free flight exact.
#pragma once

#include "scree/physics/free_rotation.hpp"
#include "scree/solver/rigid/impulses.hpp"
#include "scree/solver/rigid/terrain_touches.hpp"
#include "scree/solver/world.hpp"

namespace scree::rigid {

struct BlockPair {
  int first, second;
};

// Its parts of the lists of members, pairs and contacts.
struct Island {
  int first_member = 0, member_count = 0;
  int first_pair = 0, pair_count = 0;

  SCREE_INLINE int first_contact() const {
    return Manifold::kCapacity * (first_member + first_pair);
  }
};

struct Workspace {
  Block* blocks;
  const Hull* hulls;
  Body* bodies;
  ForceMemory* memories;
  const int* members;
  const BlockPair* pairs;
  Contact* contacts;
};

class IslandStepper {
 public:
  SCREE_FUNCTION IslandStepper(const Workspace& work, const Island& island,
                               const Surroundings& around)
      : work_(work),
        island_(island),
        around_(around),
        impulses_{work.bodies, work.contacts + island.first_contact(), 0},
        cuts_left_(max(kMostCuts / island.member_count, 2)) {}

  // Returns false if the blocks are too fast for the step to be finished.
  SCREE_FUNCTION bool advance(double step) {
    double left = step;
    for (int substeps = 0; left > 0; ++substeps) {
      if (substeps == kMostSubsteps) return false;
      prepare(left);
      if (has_impact()) {
        collide();
        prepare(left);
      }
      if (cuts_left_ > 0 && next_impact_ < substep_) {
        substep_ = next_impact_;
        --cuts_left_;
      }
      bear_and_move();
      left -= substep_;
    }
    return true;
  }

 private:
  static constexpr double kMostTravel = 0.5;  // of the inner radius, in a substep
  static constexpr double kMostTurn = 0.2;    // rad, in a substep
  static constexpr int kMostSubsteps = 100'000;
  // Impacts beyond this many in a step happen at the start of their substep, a little early.
  static constexpr int kMostCuts = 48;
  // m/s; a slower approach is stopped by the lasting forces.
  static constexpr double kImpactSpeed = 1e-3;

  template <class Visit>
  SCREE_INLINE void for_members(const Visit& visit) const {
    for (int m = 0; m < island_.member_count; ++m) {
      const int id = work_.members[island_.first_member + m];
      visit(id, work_.blocks[id], work_.bodies[id]);
    }
  }
  SCREE_INLINE const Hull& hull_of(int id) const { return work_.hulls[work_.blocks[id].shape]; }
  SCREE_INLINE Solid solid_of(int id) const { return {hull_of(id), work_.bodies[id].pose}; }
  SCREE_INLINE Vec3 in_plane(Vec3 v) const { return around_.planar ? Vec3{v.x, 0, v.z} : v; }

  // Chooses the substep, and finds the closed contacts and the time of the next impact.
  SCREE_FUNCTION void prepare(double left) {
    substep_ = left;
    for_members([&](int id, const Block& block, Body& body) {
      const Mat3 inverse_inertia = block.world_inverse_inertia();
      body = {block.pose(),
              1 / block.mass,
              inverse_inertia,
              block.velocity,
              inverse_inertia * block.angular_momentum,
              block.angular_momentum,
              around_.gravity + block.load.force / block.mass};
      const Hull& hull = hull_of(id);
      const double turning = norm(body.spin);
      body.travel = norm(body.velocity) + norm(body.acceleration) * left +
                    (hull.outer_radius - hull.rounding) * turning;
      substep_ =
          min(substep_, min(kMostTravel * hull.inner_radius / body.travel, kMostTurn / turning));
    });
    for_members([&](int, const Block&, Body& body) { body.travel *= substep_; });

    impulses_.count = 0;
    next_impact_ = kInfinity;
    for_members([&](int id, Block& block, const Body&) { meet_ground(id, block); });
    for (int p = 0; p < island_.pair_count; ++p) meet(work_.pairs[island_.first_pair + p]);
  }

  SCREE_INLINE Reach reach_of(double travel, double skin) const {
    return {travel + skin, skin, cuts_left_ > 0 ? 2.0 : 0.0};
  }

  SCREE_FUNCTION void meet_ground(int id, Block& block) {
    const Hull& hull = hull_of(id);
    Body& body = work_.bodies[id];
    const Reach reach = reach_of(body.travel + around_.drag_reach, skin_of(hull));
    Manifold manifold(impulses_.contacts + impulses_.count, hull.inner_radius);
    if (is_near_terrain(block, hull, reach.margin)) {
      find_terrain_touches(
          solid_of(id), around_.terrain, reach, [&](const Touch& touch, int ground) {
            const Ground law = around_.terrain.grounds[ground];
            const Vec3 velocity = body.velocity_at(touch.point - body.pose.position);
            body.drag.include(law, touch.gap, dot(velocity, touch.normal), substep_);
            consider({touch, id, kGround, law.friction, law.restitution, reach.skin}, manifold);
          });
    }
    find_wall_touches(solid_of(id), around_.closed, reach, [&](const Touch& touch, int axis) {
      consider({touch, id, kGround, around_.sticks(axis) ? 1.0 : 0.0, 0, reach.skin}, manifold);
    });
    impulses_.count += manifold.count();
  }

  SCREE_FUNCTION bool is_near_terrain(Block& block, const Hull& hull, double margin) const {
    if (around_.terrain.empty()) return false;
    const double moved = norm(block.position - block.sounded_at),
                 reach = hull.outer_radius + margin;
    if (fabs(block.sounded_distance) < kInfinity) {
      if (fabs(block.sounded_distance) - moved > reach) return false;
      if (moved < 0.25 * hull.outer_radius) return true;
    }
    block.sounded_at = block.position;
    block.sounded_distance = around_.terrain.sound(block.position).distance;
    return fabs(block.sounded_distance) <= reach;
  }

  SCREE_FUNCTION void meet(BlockPair pair) {
    const Solid first = solid_of(pair.first), second = solid_of(pair.second);
    const Reach reach = reach_of(work_.bodies[pair.first].travel + work_.bodies[pair.second].travel,
                                 min(skin_of(first.hull), skin_of(second.hull)));
    const double apart = norm(first.pose.position - second.pose.position);
    if (apart > first.hull.outer_radius + second.hull.outer_radius + reach.margin) return;
    const Block &a = work_.blocks[pair.first], &b = work_.blocks[pair.second];
    Manifold manifold(impulses_.contacts + impulses_.count,
                      min(first.hull.inner_radius, second.hull.inner_radius));
    find_touches(first, second, reach, [&](const Touch& touch) {
      consider({touch, pair.first, pair.second, 0.5 * (a.friction + b.friction),
                0.5 * (a.restitution + b.restitution), reach.skin},
               manifold);
    });
    impulses_.count += manifold.count();
  }

  // How a point of a block's surface is drawn inward by its spin. A sphere's surface stays put.
  SCREE_INLINE Vec3 swerve(int id, Vec3 arm) const {
    if (id == kGround || hull_of(id).is_sphere()) return {};
    const Vec3 spin = work_.bodies[id].spin;
    return cross(spin, cross(spin, arm));
  }
  SCREE_INLINE Vec3 swerve(const Contact& c) const {
    return swerve(c.first, c.first_arm) - swerve(c.second, c.second_arm);
  }

  // Keeps a closed contact. An open one only says when it will close.
  SCREE_FUNCTION void consider(Contact contact, Manifold& manifold) {
    Touch& touch = contact.touch;
    if (around_.planar) {
      if (fabs(touch.normal.y) > 0.99) return;
      touch.normal = unit(in_plane(touch.normal));
    }
    const Body& first = work_.bodies[contact.first];
    contact.first_arm = in_plane(touch.point - first.pose.position);
    Vec3 acceleration = first.acceleration;
    if (contact.second != kGround) {
      contact.second_arm = in_plane(touch.point - work_.bodies[contact.second].pose.position);
      acceleration -= work_.bodies[contact.second].acceleration;
    }
    if (touch.gap > contact.skin) {
      const double speed = impulses_.approach(contact);
      const double gain = max(-dot(acceleration + swerve(contact), touch.normal), 0.0);
      const double closing = speed + sqrt(speed * speed + 2 * gain * touch.gap);
      if (closing * substep_ <= 2 * touch.gap) return;
      if (cuts_left_ > 0) {
        next_impact_ = min(next_impact_, 2 * touch.gap / closing);
        return;
      }
      if (speed * substep_ <= touch.gap) return;
    }
    manifold.add(contact);
  }

  SCREE_FUNCTION bool has_impact() const {
    for (int c = 0; c < impulses_.count; ++c) {
      if (impulses_.approach(impulses_.contacts[c]) > kImpactSpeed) return true;
    }
    return false;
  }

  SCREE_FUNCTION void collide() {
    double skin = 0;
    for (int c = 0; c < impulses_.count; ++c) {
      impulses_.weigh(impulses_.contacts[c]);
      skin = max(skin, impulses_.contacts[c].skin);
    }
    // A bounce that would hardly clear the skin is no bounce, so bouncing ends.
    impulses_.collide(4 * sqrt(norm(around_.gravity) * skin));
    for_members([](int, Block& block, const Body& body) {
      block.velocity = body.velocity;
      block.angular_momentum = body.angular_momentum;
    });
  }

  // Lasting forces act at the middle of the substep, and bring a held point to rest where it will
  // be at the end. A block that pivots then neither lifts off nor gains energy.
  SCREE_FUNCTION void aim(Contact& c) const {
    const auto halfway = [&](int id, Vec3& arm) {
      if (id != kGround && !hull_of(id).is_sphere())
        arm += 0.5 * substep_ * cross(work_.bodies[id].spin, arm);
    };
    const double leaving = max(-impulses_.approach(c), 0.0);
    c.offset = 0.5 * substep_ * swerve(c) + leaving * c.touch.normal;
    halfway(c.first, c.first_arm);
    halfway(c.second, c.second_arm);
    impulses_.weigh(c);
  }

  SCREE_FUNCTION void bear_and_move() {
    const double h = substep_;
    for (int c = 0; c < impulses_.count; ++c) aim(impulses_.contacts[c]);
    for_members([&](int, Block& block, Body& body) {
      body.velocity += h * body.acceleration + body.drag.velocity_change(body.velocity, h);
      body.twist(h * block.load.torque);
      block.support = {};
    });
    impulses_.note_velocities();
    for (int i = 0; i < impulses_.count; ++i) {
      Contact& c = impulses_.contacts[i];
      const double within = kMostTurn * hull_of(c.first).inner_radius;
      impulses_.set_impulse(c, h * work_.memories[c.first].recall(c.second, c.first_arm, within));
    }
    impulses_.bear();
    impulses_.separate();

    for_members([&](int id, Block& block, const Body& body) {
      const Vec3 mean_momentum = 0.5 * (block.angular_momentum + body.angular_momentum);
      block.position += 0.5 * h * (block.velocity + body.velocity) + body.shift;
      block.orientation = turned(block.orientation, mean_momentum, block.inverse_inertia, h);
      block.velocity = body.velocity;
      block.angular_momentum = body.angular_momentum;
      work_.memories[id].clear();
    });
    for (int i = 0; i < impulses_.count; ++i) {
      const Contact& c = impulses_.contacts[i];
      work_.memories[c.first].remember(c.second, c.first_arm, c.impulse / h);
      work_.blocks[c.first].support.add(c.impulse / h, c.first_arm);
      if (c.second != kGround) work_.blocks[c.second].support.add(-c.impulse / h, c.second_arm);
    }
  }

  const Workspace& work_;
  const Island& island_;
  const Surroundings& around_;
  Impulses impulses_;
  int cuts_left_;
  double substep_ = 0, next_impact_ = kInfinity;
};

}  // namespace scree::rigid

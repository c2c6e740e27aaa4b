// Solves for the motion of a block at which its momentum balances the impulses of the nodes.
#pragma once

#include "scree/physics/contact/coulomb.hpp"
#include "scree/solver/dem/bodies/block.hpp"

namespace scree::coupling {

// The impulse that nodes take from a block in some motion, and its derivative by that motion.
struct GridResponse {
  dem::Wrench taken;
  Mat3 force_by_velocity, force_by_spin, torque_by_velocity, torque_by_spin;

  SCREE_INLINE void add(Vec3 impulse, const Mat3& stiffness, Vec3 arm) {
    // This is -m * cross_matrix(arm), without its products by zero.
    const auto levered = [&](const Mat3& m) {
      return Mat3{cross(arm, m.x), cross(arm, m.y), cross(arm, m.z)};
    };
    const Mat3 by_spin = levered(stiffness), by_velocity = transpose(levered(transpose(stiffness)));
    *this +=
        {{impulse, cross(arm, impulse)}, stiffness, by_spin, by_velocity, levered(by_velocity)};
  }
  SCREE_INLINE void operator+=(const GridResponse& other) {
    taken = {taken.force + other.taken.force, taken.torque + other.taken.torque};
    force_by_velocity = force_by_velocity + other.force_by_velocity;
    force_by_spin = force_by_spin + other.force_by_spin;
    torque_by_velocity = torque_by_velocity + other.torque_by_velocity;
    torque_by_spin = torque_by_spin + other.torque_by_spin;
  }
};

// Newton's method for one block, with a backtracking line search.
class NewtonSolver {
 public:
  // `unloaded` is the motion that the block would end the step with if it touched no node.
  NewtonSolver(const dem::Block& block, const dem::Twist& unloaded);

  const dem::Twist& trial() const { return trial_; }
  bool converged() const { return converged_; }
  // Takes the nodes' response to the trial motion, and chooses the next trial unless it has
  // converged.
  void improve(const GridResponse& response);

 private:
  double mass_;
  Mat3 inertia_, inverse_inertia_;
  dem::Twist unloaded_, trial_, best_;
  dem::Twist change_;
  double best_error_ = kInfinity, tolerance_ = 0;
  double step_length_ = 1;
  bool converged_ = false;
};

}  // namespace scree::coupling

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
  SCREE_FUNCTION NewtonSolver(double mass, const Mat3& inverse_inertia, bool is_fixed,
                              const dem::Twist& unloaded)
      : mass_(mass),
        inertia_(inverse(inverse_inertia)),
        inverse_inertia_(inverse_inertia),
        unloaded_(unloaded),
        trial_(unloaded),
        converged_(is_fixed) {}
  NewtonSolver() = default;

  SCREE_INLINE const dem::Twist& trial() const { return trial_; }
  SCREE_INLINE bool converged() const { return converged_; }
  // Takes the nodes' response to the trial motion, and chooses the next trial unless it has
  // converged.
  SCREE_FUNCTION void improve(const GridResponse& response) {
    if (converged_) return;
    const Vec3 force = mass_ * (trial_.velocity - unloaded_.velocity) + response.taken.force;
    const Vec3 torque = inertia_ * (trial_.spin - unloaded_.spin) + response.taken.torque;
    const double error =
        sqrt((norm_squared(force) / mass_ + dot(torque, inverse_inertia_ * torque)) / mass_);

    const double speed =
        sqrt(norm_squared(trial_.velocity) + dot(trial_.spin, inertia_ * trial_.spin) / mass_);
    tolerance_ = max(
        tolerance_, kTolerance * (error + speed * (1 + trace(response.force_by_velocity) / mass_)));
    converged_ = error <= tolerance_;
    if (converged_) return;

    if (error < best_error_ || step_length_ <= kShortestStep) {
      best_ = trial_;
      best_error_ = error;
      step_length_ = 1;
      // The velocity is eliminated (a Schur complement), which leaves three equations for the spin.
      const Mat3 compliance = inverse(diagonal(uniform(mass_)) + response.force_by_velocity);
      const Mat3 transfer = response.torque_by_velocity * compliance;
      change_.spin =
          inverse(inertia_ + response.torque_by_spin - transfer * response.force_by_spin) *
          (transfer * force - torque);
      change_.velocity = -(compliance * (force + response.force_by_spin * change_.spin));
    } else {
      step_length_ /= 2;
    }
    trial_ = {best_.velocity + step_length_ * change_.velocity,
              best_.spin + step_length_ * change_.spin};
  }

 private:
  // The tolerance, relative to the speeds involved. It is tight so that the number of ranks shows
  // only as round-off.
  static constexpr double kTolerance = 1e-13;
  // Shorter steps would not get past a kink in the friction law, so this one is always taken.
  static constexpr double kShortestStep = 1.0 / 16;

  double mass_ = 0;
  Mat3 inertia_, inverse_inertia_;
  dem::Twist unloaded_, trial_, best_;
  dem::Twist change_;
  double best_error_ = kInfinity, tolerance_ = 0;
  double step_length_ = 1;
  bool converged_ = false;
};

}  // namespace scree::coupling

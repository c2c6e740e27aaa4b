#include "scree/solver/coupling/newton.hpp"

namespace scree::coupling {
namespace {

// The tolerance, relative to the speeds involved. It is tight so that the number of ranks shows
// only as round-off.
constexpr double kTolerance = 1e-13;
// Shorter steps would not get past a kink in the friction law, so this one is always taken.
constexpr double kShortestStep = 1.0 / 16;

}  // namespace

NewtonSolver::NewtonSolver(const dem::Block& block, const dem::Twist& unloaded)
    : mass_(block.mass),
      inertia_(inverse(block.world_inverse_inertia())),
      inverse_inertia_(block.world_inverse_inertia()),
      unloaded_(unloaded),
      trial_(unloaded),
      converged_(block.is_fixed) {}

void NewtonSolver::improve(const GridResponse& response) {
  if (converged_) return;
  const Vec3 force = mass_ * (trial_.velocity - unloaded_.velocity) + response.taken.force;
  const Vec3 torque = inertia_ * (trial_.spin - unloaded_.spin) + response.taken.torque;
  const double error =
      sqrt((norm_squared(force) / mass_ + dot(torque, inverse_inertia_ * torque)) / mass_);

  const double speed =
      sqrt(norm_squared(trial_.velocity) + dot(trial_.spin, inertia_ * trial_.spin) / mass_);
  tolerance_ = max(tolerance_,
                   kTolerance * (error + speed * (1 + trace(response.force_by_velocity) / mass_)));
  converged_ = error <= tolerance_;
  if (converged_) return;

  if (error < best_error_ || step_length_ <= kShortestStep) {
    best_ = trial_;
    best_error_ = error;
    step_length_ = 1;
    // The velocity is eliminated (a Schur complement), which leaves three equations for the spin.
    const Mat3 compliance = inverse(diagonal(uniform(mass_)) + response.force_by_velocity);
    const Mat3 transfer = response.torque_by_velocity * compliance;
    change_.spin = inverse(inertia_ + response.torque_by_spin - transfer * response.force_by_spin) *
                   (transfer * force - torque);
    change_.velocity = -(compliance * (force + response.force_by_spin * change_.spin));
  } else {
    step_length_ /= 2;
  }
  trial_ = {best_.velocity + step_length_ * change_.velocity,
            best_.spin + step_length_ * change_.spin};
}

}  // namespace scree::coupling

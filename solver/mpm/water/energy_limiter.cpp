#include "scree/solver/mpm/water/energy_limiter.hpp"

namespace scree::water {
namespace {

// The water's work on a block, at the block's mean velocity over the step.
double work_on(const ImmersedBody& body, double dt, Vec3 gravity) {
  const dem::Twist motion = body.motion(0.5 * dt);
  const Vec3 fall = body.inverse_mass > 0 ? 0.5 * dt * gravity : Vec3{};
  return dt * (dot(body.load.force, motion.velocity - fall) + dot(body.load.torque, motion.spin));
}

void slow_down(const Space& space, const mpm::Points& points, double loss, double cell_pressure) {
  mpm::for_each_point(
      space, "scree::water::slow_down", points.batches.host,
      KOKKOS_LAMBDA(mpm::Point point, int /*material*/, std::int64_t) {
        const double pressure = point.state<NewtonianFluid>().pressure;
        const double kept = sqrt(1 - loss * limited_share(pressure, cell_pressure));
        point.set(mpm::kVelocity, kept * point.vector(mpm::kVelocity));
        point.set(mpm::kAffine, kept * point.matrix(mpm::kAffine));
      });
}

}  // namespace

bool EnergyLimiter::end_step(const Space& space, const Communicator& ranks,
                             const mpm::Points& points, const NodeState& fields,
                             std::span<const ImmersedBody> bodies) {
  if (!std::exchange(open_, nullptr)) return false;
  std::array<double, 3> sums{};
  for (const EnergyBudget& part : budgets_.to_host(space))
    sums = {sums[0] + part.gained, sums[1] + part.mass, sums[2] + part.kinetic};
  ranks.allreduce(sums, Reduction::kSum);
  auto [gained, mass, kinetic] = sums;
  for (const ImmersedBody& body : bodies)
    gained += work_on(body, fields.dt, fields.boundary.world.gravity);
  // A gain that is lost in round-off is not worth another P2G.
  if (kinetic <= 0 || gained <= 1e-9 * kinetic) return false;
  // The errors of a small wave are large beside its energy, but they cancel over a period. So the
  // loss is bounded by a share that vanishes with the Courant and Froude numbers of the cell.
  constexpr double kFirmness = 3, kMostLoss = 0.5;
  const double speed = sqrt(2 * kinetic / mass), courant = speed * fields.dt / fields.cell();
  const double froude = speed * sqrt(fields.water.density / fields.cell_pressure());
  slow_down(space, points, min(gained / kinetic, min(kFirmness * courant * froude, kMostLoss)),
            fields.cell_pressure());
  return true;
}

}  // namespace scree::water

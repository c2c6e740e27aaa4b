#include "scree/solver/mpm/water/energy_limiter.hpp"

namespace scree::water {
namespace {

// The water's work on a block, at the block's mean velocity over the step.
SCREE_INLINE double work_on(const ImmersedBody& body, double dt, Vec3 gravity) {
  const dem::Twist motion = body.motion(0.5 * dt);
  const Vec3 fall = body.inverse_mass > 0 ? 0.5 * dt * gravity : Vec3{};
  return dt * (dot(body.load.force, motion.velocity - fall) + dot(body.load.torque, motion.spin));
}

void slow_down(const Space& space, const mpm::Points& points, double loss, double cell_pressure) {
  mpm::for_all_points(
      space, "scree::water::slow_down", points, KOKKOS_LAMBDA(mpm::Point point, int /*material*/) {
        const double pressure = point.state<NewtonianFluid>().pressure;
        const double kept = sqrt(1 - loss * limited_share(pressure, cell_pressure));
        point.set(mpm::kVelocity, kept * point.vector(mpm::kVelocity));
        point.set(mpm::kAffine, kept * point.matrix(mpm::kAffine));
      });
}

}  // namespace

bool EnergyLimiter::end_step(const Space& space, const Communicator& ranks,
                             const mpm::Points& points, const NodeState& fields) {
  if (!std::exchange(open_, nullptr)) return false;
  std::array<double, 3> sums{};
  const Array<EnergyBudget> budgets = budgets_.device();
  const ImmersedBodies bodies = fields.bodies;
  const int tiles = budgets_.size();
  const double dt = fields.dt;
  const Vec3 gravity = fields.boundary.world.gravity;
  parallel_reduce_to(
      space, "scree::water::sum_budgets", tiles + bodies.own_count,
      KOKKOS_LAMBDA(int n, double& gains, double& masses, double& energies) {
        if (n >= tiles) {
          gains += work_on(bodies(n - tiles), dt, gravity);
          return;
        }
        gains += budgets(n).gained, masses += budgets(n).mass, energies += budgets(n).kinetic;
      },
      sums[0], sums[1], sums[2]);
  ranks.allreduce(sums, Reduction::kSum);
  const auto [gained, mass, kinetic] = sums;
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

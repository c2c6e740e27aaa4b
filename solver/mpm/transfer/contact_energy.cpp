#include "scree/solver/mpm/transfer/contact_energy.hpp"

#include "scree/solver/mpm/transfer/ground_contact.hpp"

namespace scree::mpm {
namespace {

// The force is half a step ahead of the velocities, so the energy that the scheme keeps is that of
// the product of the last two. Only the normal part counts, since friction gives little back.
SCREE_FUNCTION double spring_energy(Point point, int row, double stable_dt) {
  const double stiffness = GroundContact::kSpring * point[kMass] / square(stable_dt);
  const Vec3 arm = point.vector(row + kContactArm);
  const Vec3 normal = arm == Vec3{} ? unit(point.vector(row)) : -unit(arm);
  const double now = dot(GroundContact::spring_force(point, row, stable_dt), normal);
  const Vec3 velocity = foot_velocity(point.vector(kVelocity), point.matrix(kAffine), arm);
  const double before = now + stiffness * stable_dt * dot(velocity, normal);
  return max(now, 0.0) * max(before, 0.0) / (2 * stiffness);
}

}  // namespace

double contact_energy(const Space& space, const Points& points, double stable_dt) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  double total = 0;
  parallel_reduce_to(
      space, "scree::mpm::contact_energy", points.batches.size(),
      KOKKOS_LAMBDA(int b, double& energy) {
        const Batch batch = batches(b);
        const int row = materials(batch.material).contact_row;
        for (int p = 0; row != kNoRow && p < batch.count; ++p) {
          if (batch[p].vector(row) != Vec3{}) energy += spring_energy(batch[p], row, stable_dt);
        }
      },
      total);
  return total;
}

}  // namespace scree::mpm

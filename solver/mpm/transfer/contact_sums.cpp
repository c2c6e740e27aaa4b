#include "scree/solver/mpm/transfer/contact_sums.hpp"

#include "scree/solver/mpm/transfer/ground_contact.hpp"

namespace scree::mpm {
namespace {

struct ContactSum {
  Vec3 force;
  double energy = 0;
};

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

ContactSum sum_contacts(const Space& space, const Points& points, GridGeometry spacing, Box box,
                        double stable_dt) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  ContactSum total;
  parallel_reduce_to(
      space, "scree::mpm::sum_contacts", points.batches.size(),
      KOKKOS_LAMBDA(int b, double& x, double& y, double& z, double& energy) {
        const Batch batch = batches(b);
        const int row = materials(batch.material).contact_row;
        const Box reach =
            spacing.points_of(batch.tile).grown((kDrift + kContactReach) * spacing.cell);
        if (row == kNoRow || !box.meets(reach)) return;
        for (int p = 0; p < batch.count; ++p) {
          const Point point = batch[p];
          const Vec3 force = point.vector(row);
          if (force == Vec3{} ||
              !box.contains(point.vector(kPosition) + point.vector(row + kContactArm)))
            continue;
          x -= force.x, y -= force.y, z -= force.z;
          energy += spring_energy(point, row, stable_dt);
        }
      },
      total.force.x, total.force.y, total.force.z, total.energy);
  return total;
}

}  // namespace

Vec3 contact_force(const Space& space, const Points& points, GridGeometry spacing, const Box& box) {
  return sum_contacts(space, points, spacing, box, 1).force;
}

double contact_energy(const Space& space, const Points& points, GridGeometry spacing,
                      double stable_dt) {
  return sum_contacts(space, points, spacing, kAllSpace, stable_dt).energy;
}

}  // namespace scree::mpm

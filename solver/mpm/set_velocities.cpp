// Lets a program that steps a simulation change the velocities of its points.
#include "scree/solver/core/errors.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::mpm {
namespace {

struct VelocityChange {
  int batch;
  Point point;
  Vec3 velocity;
};

void apply(const Space& space, const Array<VelocityChange>& changes) {
  parallel_for(
      space, "scree::mpm::set_velocities", static_cast<int>(changes.size()),
      KOKKOS_LAMBDA(int n) { changes(n).point.set(kVelocity, changes(n).velocity); });
  space.fence();
}

}  // namespace

bool Continuum::set_velocities(std::span<const double> velocities,
                               std::span<const Material> materials) {
  const std::vector<double> before = read({PointQuantity::kVelocity, "", 3, false});
  std::vector<VelocityChange> changes;
  ranks_.fail_together([&] {
    std::size_t at = 0;
    for (int b = 0; b < points_.batches.size(); ++b) {
      const Batch& batch = points_.batches.host[b];
      for (int p = 0; p < batch.count; ++p, at += 3) {
        const Vec3 velocity{velocities[at], velocities[at + 1], velocities[at + 2]};
        if (velocity == Vec3{before[at], before[at + 1], before[at + 2]}) continue;
        if (materials[batch.material].is_fixed())
          throw bad_input("the material \"" + materials[batch.material].name + "\" is fixed");
        if (world_view_.planar && velocity.y != 0)
          throw bad_input("with domain.plane_strain, its y component must be 0");
        changes.push_back({b, batch[p], velocity});
      }
    }
  });
  if (!ranks_.any(!changes.empty())) return false;

  apply(space_, copy_to_device("scree::mpm::velocity_changes", changes));
  for (const VelocityChange& change : changes) {
    points_.batches.host[change.batch].quiet_steps = 0;
    top_speed_ = max(top_speed_, norm(change.velocity));
  }
  points_.batches.to_device();
  top_speed_ = ranks_.max(top_speed_);
  // This also has the next step repeat the P2G, whose momenta are out of date.
  count_awake();
  return true;
}

}  // namespace scree::mpm

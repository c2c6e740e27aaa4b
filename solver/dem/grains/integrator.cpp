// Moves the awake grains by the leapfrog method (Verlet 1967).
#include "scree/physics/free_rotation.hpp"
#include "scree/solver/dem/grains/assembly.hpp"

namespace scree::grains {
namespace {

using dem::Wrench;

// Sums the loads on a grain's spheres about its centre, and clears them.
SCREE_INLINE Wrench take_wrench(const StoreView& store, int grain) {
  const Parameters& params = store.params;
  const int first = store.first_sphere(grain);
  const int end =
      first + (params.has_clumps() ? params.species_of(store.grains[grain]).pebbles : 1);
  Wrench load;
  for (int n = first; n < end; ++n) {
    const Vec3 force = params.force.value(store.loads[n].force);
    load.force += force;
    load.torque += params.torque.value(store.loads[n].torque);
    if (params.has_clumps())
      load.torque += cross(store.spheres[n].position - store.grains[grain].position, force);
    store.loads[n] = {};
  }
  return load;
}

// Adds the torque's impulse, and then turns the clump freely, by the rule that blocks use.
SCREE_OUTLINED void turn_clump(Sphere& grain, Quaternion& orientation, const Species& species,
                               Vec3 torque, double dt) {
  const Vec3 inertia = grain.mass * square(2 * grain.radius) * species.inertia;
  const Mat3 inverse = diagonal({1 / inertia.x, 1 / inertia.y, 1 / inertia.z});
  const Mat3 before = rotation_matrix(orientation);
  const Vec3 momentum = before * each_product(inertia, grain.spin * before) + dt * torque;
  orientation = turned(orientation, momentum * before, inverse, dt);
  const Mat3 after = rotation_matrix(orientation);
  grain.spin = after * (inverse * (momentum * after));
}

// Returns a bound on the squared speed of the grain's fastest sphere.
SCREE_INLINE double accelerate(const StoreView& store, int n, Wrench load, double dt) {
  Sphere& grain = store.grains[n];
  const Species& species = store.params.species_of(grain);
  if (store.params.is_planar) load.force.y = load.torque.x = load.torque.z = 0;
  if (species.pebbles == 1) {
    const double inertia = 0.4 * square(grain.radius), share = dt / (grain.mass * inertia);
    grain.velocity += share * inertia * load.force;
    grain.spin += share * load.torque;
    return norm_squared(grain.velocity);
  }
  grain.velocity += dt / grain.mass * load.force;
  turn_clump(grain, store.extras[n].orientation, species, load.torque, dt);
  return square(norm(grain.velocity) + norm(grain.spin) * grain.radius * 2 * species.reach);
}

// The force with which this rank's free grains push the lid up, in N.
double lift_on_lid(const Space& space, const GrainStore& held) {
  const StoreView store = held.view();
  const int* const awake = held.awake().items.data();
  return store.params.force.value(parallel_reduce(
      space, "scree::grains::lift_on_lid", held.awake().count,
      KOKKOS_LAMBDA(int item, std::int64_t& sum) {
        const Species& species = store.params.species_of(store.grains[awake[item]]);
        for (int n = 0; species.motion == MotionType::kLid && n < species.pebbles; ++n)
          sum += store.loads[store.first_sphere(awake[item]) + n].force.z;
      }));
}

}  // namespace

double Assembly::integrate(double time, double dt) {
  const BodyForceView field = body_forces_.at(time, dt);
  if (lid_.mass > 0) {
    // The pressure stands for the lid's weight, but shaking acts on its mass.
    lid_.speed += dt * (ranks_.sum(lift_on_lid(space_, store_)) - lid_.weight) / lid_.mass;
    lid_.speed += dt * (field.gravity.z - scene_.run.gravity.z);
  }
  if (store_.awake().count == 0) return 0;
  const StoreView store = store_.view();
  const int* const awake = store_.awake().items.data();
  const FlowMetersView meters = meters_.view();
  const double lid_speed = lid_.speed;
  double fastest = 0;
  parallel_reduce_to(
      space_, "scree::grains::integrate", store_.awake().count,
      KOKKOS_LAMBDA(int item, double& most) {
        const int n = awake[item];
        Sphere& grain = store.grains[n];
        const MotionType motion = store.params.species_of(grain).motion;
        Wrench load = take_wrench(store, n);
        load.force += field.force_on(grain, store.extras[n]);
        if (field.has_flow) load.torque += store.extras[n].flow_torque;
        if (motion == MotionType::kLid) grain.velocity.z = lid_speed;
        const double speed = motion == MotionType::kFree ? accelerate(store, n, load, dt)
                                                         : norm_squared(grain.velocity);
        const Vec3 next = grain.position + dt * grain.velocity;
        meters.count_move(store.params, grain, next, time + dt);
        grain.position = store.params.period.wrapped(next);
        most = speed < kInfinity ? max(most, speed) : kInfinity;
      },
      Kokkos::Max<double>(fastest));
  return sqrt(fastest);
}

}  // namespace scree::grains

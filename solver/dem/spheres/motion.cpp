#include "scree/solver/dem/spheres/motion.hpp"

#include "scree/physics/free_rotation.hpp"

namespace scree::grains {
namespace {

struct Push {
  Vec3 force, torque;
};

SCREE_INLINE Push take_load(const StoreView& store, int grain) {
  const Rules& rules = store.rules;
  const int first = store.first_sphere(grain);
  const int end = first + (rules.has_clumps() ? rules.kind(store.grains[grain]).lobes : 1);
  Push push;
  for (int n = first; n < end; ++n) {
    const Vec3 force = rules.force.value(store.loads[n].force);
    push.force += force;
    push.torque += rules.torque.value(store.loads[n].torque);
    if (rules.has_clumps())
      push.torque += cross(store.spheres[n].position - store.grains[grain].position, force);
    store.loads[n] = {};
  }
  return push;
}

SCREE_OUTLINED void turn_clump(Ball& grain, Quaternion& orientation, const Kind& kind, Vec3 torque,
                               double step) {
  const Vec3 inertia = grain.mass * square(2 * grain.radius) * kind.inertia;
  const Mat3 inverse = diagonal({1 / inertia.x, 1 / inertia.y, 1 / inertia.z});
  const Mat3 before = rotation_matrix(orientation);
  const Vec3 momentum = before * each_product(inertia, grain.spin * before) + step * torque;
  orientation = turned(orientation, momentum * before, inverse, step);
  const Mat3 after = rotation_matrix(orientation);
  grain.spin = after * (inverse * (momentum * after));
}

// Returns the square of its fastest sphere's speed, or more.
SCREE_INLINE double accelerate(const StoreView& store, int n, Push push, double step) {
  Ball& grain = store.grains[n];
  const Kind& kind = store.rules.kind(grain);
  if (store.rules.is_planar) push.force.y = push.torque.x = push.torque.z = 0;
  if (kind.lobes == 1) {
    const double inertia = 0.4 * square(grain.radius), share = step / (grain.mass * inertia);
    grain.velocity += share * inertia * push.force;
    grain.spin += share * push.torque;
    return norm_squared(grain.velocity);
  }
  grain.velocity += step / grain.mass * push.force;
  turn_clump(grain, store.stances[n].orientation, kind, push.torque, step);
  return square(norm(grain.velocity) + norm(grain.spin) * grain.radius * 2 * kind.reach);
}

}  // namespace

double lift_on_lid(const Space& space, const Store& held) {
  const StoreView store = held.view();
  const int* const awake = held.awake().items.data();
  return store.rules.force.value(sum_over(
      space, "scree::grains::lift_on_lid", held.awake().count,
      KOKKOS_LAMBDA(int item, std::int64_t& sum) {
        const Kind& kind = store.rules.kind(store.grains[awake[item]]);
        for (int n = 0; kind.motion == Motion::kLid && n < kind.lobes; ++n)
          sum += store.loads[store.first_sphere(awake[item]) + n].force.z;
      }));
}

double move(const Space& space, const Store& held, const Climate& climate, const Array<Gate>& gates,
            double lid_speed, double step) {
  if (held.awake().count == 0) return 0;
  const StoreView store = held.view();
  const int* const awake = held.awake().items.data();
  Gate* const first_gate = gates.data();
  const int gate_count = static_cast<int>(gates.size());
  double fastest = 0;
  Kokkos::parallel_reduce(
      "scree::grains::move",
      Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, held.awake().count),
      KOKKOS_LAMBDA(int item, double& most) {
        const int n = awake[item];
        Ball& grain = store.grains[n];
        const Motion motion = store.rules.kind(grain).motion;
        Push push = take_load(store, n);
        push.force += climate.force_on(grain, store.stances[n]);
        if (motion == Motion::kLid) grain.velocity.z = lid_speed;
        const double speed = motion == Motion::kFree ? accelerate(store, n, push, step)
                                                     : norm_squared(grain.velocity);
        const Vec3 next = grain.position + step * grain.velocity;
        for (Gate* gate = first_gate; gate < first_gate + gate_count; ++gate) {
          if (const int sign = gate->crossing(grain.position, next); sign != 0)
            store.rules.add(gate->passed, sign * store.rules.mass.count(grain.mass));
        }
        grain.position = store.rules.period.wrapped(next);
        most = speed < kInfinity ? max(most, speed) : kInfinity;
      },
      Kokkos::Max<double>(fastest));
  return sqrt(fastest);
}

}  // namespace scree::grains

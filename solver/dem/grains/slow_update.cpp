// Updates what changes slowly: how water spreads between grains, how they shelter each other from
// the wind, and whether a sleeper is still in balance. It runs seldom, but for sleepers too.
#include "scree/solver/dem/grains/assembly.hpp"

namespace scree::grains {
namespace {

constexpr double kWholeCover = 0x1p30;  // full shelter, in fixed point
// A sleeper wakes when its residual force exceeds this share of all the forces on it.
constexpr double kResidualToWake = 0.25;

SCREE_INLINE void add_force(const Parameters& params, SlowSums& sum, Vec3 force) {
  const FixedVec3 fixed = params.force.count(force);
  params.add(sum.force.x, fixed.x), params.add(sum.force.y, fixed.y);
  params.add(sum.force.z, fixed.z), params.add(sum.pressed, params.force.count(norm(force)));
}

// The upwind sphere shelters the other by the share of its outline that it hides.
SCREE_INLINE void add_shelter(const StoreView& store, const Pair& pair, const BodyForceView& field,
                              SlowSums* sums) {
  const Sphere &a = store.spheres[pair.first], &b = store.spheres[pair.second];
  const Vec3 way = store.params.period.minimum_image(a.position - b.position);
  if (a.is_gone() || b.is_gone() ||
      norm_squared(way) >= square(a.radius + b.radius + store.params.gap))
    return;
  const Vec3 wind = unit(field.wind.at(a.position));
  const double along = dot(way, wind), aside = norm(across(way, wind));
  if (along == 0) return;
  const double share = along > 0 ? covered_share(a.radius, b.radius, aside)
                                 : covered_share(b.radius, a.radius, aside);
  store.params.add(sums[along > 0 ? pair.first : pair.second].cover,
                   static_cast<std::int64_t>(kWholeCover * share));
}

void sum_pairs(const Space& space, const StoreView& store, const VerletView& list,
               const BodyForceView& field, double moisture_exchange, SlowSums* sums) {
  parallel_for(
      space, "scree::grains::slow_update_pairs", list.count, KOKKOS_LAMBDA(int n) {
        const Parameters& params = store.params;
        const Pair pair = list.pairs[n];
        if (field.shelter > 0) add_shelter(store, pair, field, sums);
        list.inspect(store, n, [&](const ContactForce& effect, const ContactState&, bool) {
          add_force(params, sums[pair.first], effect.force);
          add_force(params, sums[pair.second], -effect.force);
          if (!params.is_wet) return;
          const Sphere &a = store.spheres[pair.first], &b = store.spheres[pair.second];
          const std::int64_t flow = params.water.count(
              moisture_exchange * (a.water * b.mass - b.water * a.mass) / (a.mass + b.mass));
          params.add(sums[pair.first].water, -flow);
          params.add(sums[pair.second].water, flow);
        });
      });
}

void sum_walls(const Space& space, const StoreView& store, const WallsView& walls, SlowSums* sums) {
  parallel_for(
      space, "scree::grains::slow_update_walls", walls.count, KOKKOS_LAMBDA(int n) {
        const Sphere& sphere = store.spheres[walls.manifolds[n].sphere];
        if (sphere.state != State::kAsleep) return;
        WallManifold manifold = walls.manifolds[n];
        walls.evaluate(store.params, sphere, 0, manifold,
                       [&](const ContactForce& effect, const WallContact&) {
                         add_force(store.params, sums[manifold.sphere], effect.force);
                       });
      });
}

void apply_sums(const Space& space, const StoreView& store, const BodyForceView& field,
                const SleepTiles& tiles, double time, double averaging, const SlowSums* sums) {
  parallel_for(
      space, "scree::grains::slow_update_grains", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Parameters& params = store.params;
        Sphere& grain = store.grains[n];
        const Species& species = params.species_of(grain);
        Vec3 force;
        double pressed = 0, exposure = 0;
        for (int k = 0; k < species.pebbles; ++k) {
          const SlowSums& sum = sums[store.first_sphere(n) + k];
          force += params.force.value(sum.force);
          pressed += params.force.value(sum.pressed);
          grain.water += params.water.value(sum.water);
          exposure += max(1 - field.shelter * static_cast<double>(sum.cover) / kWholeCover, 0.0);
        }
        store.extras[n].exposure = exposure / species.pebbles;
        Vec3& residual_force = store.extras[n].residual_force;
        if (grain.state != State::kAsleep || !species.is_free()) {
          residual_force = {};
          return;
        }
        const Vec3 body_force = field.force_on(grain, store.extras[n]);
        force += body_force;
        if (params.is_planar) force.y = 0;
        residual_force += averaging * (force - residual_force);
        if (norm(residual_force) > kResidualToWake * (pressed + norm(body_force)))
          tiles.activate(grain.position, time);
      });
}

}  // namespace

void Assembly::slow_update(const BodyForceView& field) {
  const double lapse = time_ - std::exchange(slow_update_time_, time_);
  const StoreView store = store_.view();
  if (!is_water_spreading_ && field.shelter <= 0 && store_.awake().count == store.grain_count)
    return;

  // This share of the difference in moisture passes each contact. With more than the bound, a grain
  // with many contacts could give away more water than it has.
  const double moisture_exchange =
      min(lapse / scene_.granular.settings.spreading_time, 1.0 / (12 * scales_.max_pebbles));
  // The share of the new force in the running mean, which ignores passing waves.
  const double averaging = min(2 * lapse / sleep_.rest_time(), 1.0);
  ensure_capacity(slow_sums_, "scree::grains::sums", store.sphere_count);
  SlowSums* const sums = slow_sums_.data();
  fill_array(space_, Array<SlowSums>(sums, store.sphere_count), SlowSums{});
  sum_pairs(space_, store, pairs_.view(), field, moisture_exchange, sums);
  sum_walls(space_, store, walls_.view(), sums);
  apply_sums(space_, store, field, sleep_.view(), time_, averaging, sums);
}

}  // namespace scree::grains

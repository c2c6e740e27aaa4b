#include "scree/solver/dem/grains/parameters.hpp"

namespace scree::grains {
namespace {

// Sums of up to 2^9 times the scale are still exact as doubles, in which they pass between ranks.
FixedPoint fixed_point_for(double scale) {
  const double size = std::exp2(ceil(std::log2(scale)) - 44);
  return {size, 1 / size};
}

Periodicity period_of(const std::optional<Domain>& domain) {
  Periodicity period;
  for (int axis = 0; domain && axis < 2; ++axis) {
    if (!domain->repeats(axis)) continue;
    period.length[axis] = domain->box.size()[axis];
    period.inverse[axis] = 1 / period.length[axis];
  }
  return period;
}

}  // namespace

ParameterStore::ParameterStore(const Scene& scene, const Scales& scales) {
  double strongest = 0, heaviest = 0;
  bool is_wet = false, rolls = false;
  for (const Population& population : scene.granular.populations) {
    const Clump& clump = population.clump;
    species_.host.push_back(
        {population.young,
         damping_ratio(population.restitution),
         {population.friction, population.rolling_friction},
         pebbles_.size(),
         static_cast<int>(clump.pebbles.size()),
         clump.inertia,
         clump.reach,
         population.motion,
         population.motion == MotionType::kLid ||
             (population.motion == MotionType::kFixed && population.velocity != Vec3{})});
    pebbles_.host.insert(pebbles_.host.end(), clump.pebbles.begin(), clump.pebbles.end());
    strongest = max(strongest, population.young * square(population.largest()));
    heaviest = max(heaviest, population.density * pow(population.largest(), 3));
    is_wet = is_wet || population.moisture > 0;
    rolls = rolls || population.rolling_friction > 0;
  }
  const Settings& settings = scene.granular.settings;
  const double angle = radians(settings.contact_angle);
  on_host_ = {.species = species_.host.data(),
              .pebbles = pebbles_.host.data(),
              .max_pebbles = scales.max_pebbles,
              .period = period_of(scene.domain),
              .is_planar = scene.domain && scene.domain->plane_strain,
              .is_wet = is_wet,
              .rolls = rolls,
              .has_threads = Space().concurrency() > 1,
              .bridge = {settings.surface_tension * std::cos(angle), angle},
              .gap = scales.gap,
              .force = fixed_point_for(strongest),
              .torque = fixed_point_for(strongest * scales.widest),
              .mass = fixed_point_for(heaviest * scales.grains),
              .water = fixed_point_for(pow(scales.widest, 3))};
  on_device_ = on_host_;
  on_device_.species = species_.to_device().data();
  on_device_.pebbles = pebbles_.to_device().data();
}

}  // namespace scree::grains

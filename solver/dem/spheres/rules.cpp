#include "scree/solver/dem/spheres/rules.hpp"

namespace scree::grains {
namespace {

// Sums of up to 2^9 times the scale are still exact as doubles, in which they pass between ranks.
Quantum quantum_for(double scale) {
  const double size = std::exp2(ceil(std::log2(scale)) - 44);
  return {size, 1 / size};
}

Period period_of(const std::optional<Domain>& domain) {
  Period period;
  for (int axis = 0; domain && axis < 2; ++axis) {
    if (!domain->repeats(axis)) continue;
    period.length[axis] = domain->box.size()[axis];
    period.inverse[axis] = 1 / period.length[axis];
  }
  return period;
}

}  // namespace

Rulebook::Rulebook(const Scene& scene, const Scales& scales) {
  double strongest = 0, heaviest = 0;
  bool is_wet = false, rolls = false;
  for (const Lot& lot : scene.granular.lots) {
    const Clump& clump = lot.clump;
    kinds_.host.push_back(
        {lot.young,
         damping_ratio(lot.restitution),
         {lot.friction, lot.rolling_friction},
         lobes_.size(),
         static_cast<int>(clump.lobes.size()),
         clump.inertia,
         clump.reach,
         lot.motion,
         lot.motion == Motion::kLid || (lot.motion == Motion::kFixed && lot.velocity != Vec3{})});
    lobes_.host.insert(lobes_.host.end(), clump.lobes.begin(), clump.lobes.end());
    strongest = max(strongest, lot.young * square(lot.largest()));
    heaviest = max(heaviest, lot.density * pow(lot.largest(), 3));
    is_wet = is_wet || lot.moisture > 0;
    rolls = rolls || lot.rolling_friction > 0;
  }
  const Settings& settings = scene.granular.settings;
  const double angle = radians(settings.contact_angle);
  on_host_ = {.kinds = kinds_.host.data(),
              .lobes = lobes_.host.data(),
              .most_lobes = scales.most_lobes,
              .period = period_of(scene.domain),
              .is_planar = scene.domain && scene.domain->plane_strain,
              .is_wet = is_wet,
              .rolls = rolls,
              .has_threads = Space().concurrency() > 1,
              .wetting = {settings.surface_tension * std::cos(angle), angle},
              .gap = scales.gap,
              .force = quantum_for(strongest),
              .torque = quantum_for(strongest * scales.widest),
              .mass = quantum_for(heaviest * scales.grains),
              .water = quantum_for(pow(scales.widest, 3))};
  on_device_ = on_host_;
  on_device_.kinds = kinds_.to_device().data();
  on_device_.lobes = lobes_.to_device().data();
}

}  // namespace scree::grains

#include "scree/solver/mpm/laws.hpp"

namespace scree::mpm {
namespace {

// Courant numbers of the pressure wave. Automatic steps are a little longer than the natural one,
// so that rounding them down seldom calls for the dearer transfer.
constexpr double kNaturalCourant = 1.0 / 3;
constexpr double kAutomaticCourant = 0.38;
// Of the wave and the material's own speed together.
constexpr double kMovingCourant = 0.55;
// Of sound in water, of its flow, and of the shortest waves on its surface.
constexpr double kSoundCourant = 0.3, kFlowCourant = 0.7, kRippleCourant = 0.25;
// Of the time in which momentum diffuses across a cell.
constexpr double kViscousNumber = 0.1;

// Multiplies p sin(phi) + c cos(phi), so that the cone meets Mohr-Coulomb in the chosen test.
double cone_scale(double angle, FrictionMatch match) {
  if (match == FrictionMatch::kPlaneStrain) return 1;
  return 2 * std::numbers::sqrt3 / (3 - std::sin(radians(angle)));
}

double cone_slope(double angle, FrictionMatch match) {
  return cone_scale(angle, match) * std::sin(radians(angle));
}

Law listed_law(Material material, Elasticity elasticity) {
  Law chosen;
  auto model = static_cast<int>(Model::kListed);
  material.listed.each([&](auto& law) {
    law.elasticity = elasticity;
    if (model++ == static_cast<int>(material.model)) chosen = law;
  });
  return chosen;
}

Law solid_law(const Material& material, double viscosity) {
  const auto elasticity = Elasticity::from_young(material.young, material.poisson);
  if (material.model == Model::kElastic) return Elastic{elasticity};
  if (material.model >= Model::kListed) return listed_law(material, elasticity);

  const double angle = material.friction_angle;
  const auto intercept = [&](double cohesion) {
    return cone_scale(angle, material.match) * cohesion * std::cos(radians(angle));
  };
  RateSand sand{{elasticity, cone_slope(angle, material.match), intercept(material.cohesion)}};
  if (material.fast_friction_angle) {
    sand.rise = cone_slope(*material.fast_friction_angle, material.match) - sand.slope;
    sand.rate_scale =
        material.inertial_number / (material.grain_size * sqrt(material.grain_density));
  }
  if (material.damp_cohesion > 0 || material.dilatancy > 0 || material.viscous_friction > 0) {
    return WetSand{sand,
                   intercept(material.damp_cohesion),
                   material.packing(),
                   material.critical_packing,
                   material.dilatancy,
                   material.viscous_friction * viscosity,
                   material.viscous_loosening * viscosity};
  }
  if (material.fast_friction_angle) return sand;
  return static_cast<const Sand&>(sand);
}

}  // namespace

Soil soil_of(const Material& material) {
  const double wetter = material.moisture - material.tested_moisture.value_or(material.moisture);
  const double left = std::exp2(-wetter / material.halving_moisture);
  return Soil::of(Elasticity::from_young(material.young, material.poisson),
                  tan(radians(material.friction_angle)), left * material.cohesion,
                  left * material.yield_pressure, material.compressibility, material.air());
}

Law law_of(const Material& material, double viscosity) {
  if (material.model == Model::kSoil) return soil_of(material);
  if (material.model == Model::kWater) return Water{material.density, material.viscosity};
  if (material.is_fixed) return Fixed{};
  return solid_law(material, viscosity);
}

Bulk bulk_of(const Material& material) {
  Bulk bulk{.density = material.moist_density(), .is_water = material.model == Model::kWater};
  if (material.model == Model::kSand || material.model == Model::kSoil) {
    bulk.packing = min(material.packing(), 1.0);
    bulk.grain_size = material.grain_size;
  }
  std::visit(
      [&](const auto& law) {
        if constexpr (requires { law.elasticity; }) {
          bulk.elasticity = law.elasticity;
          bulk.lateral_stress_ratio = law.lateral_stress_ratio();
        }
      },
      law_of(material));
  return bulk;
}

StepLimits::StepLimits(const Scene& scene)
    : cell_(scene.grid.cell),
      transfer_loss_(scene.grid.transfer_loss),
      has_water_(scene.water() >= 0),
      gravity_(max(norm(scene.run.gravity), norm(RunSettings{}.gravity))) {
  if (has_water_) {
    const Material& water = scene.materials[scene.water()];
    viscous_step_ = kViscousNumber * square(cell_) * water.density / water.viscosity;
    unstable_ = min(2 * viscous_step_, 4 * natural_for_water());
    if (water.pressure == PressureMethod::kExplicit) {
      water_sound_ = water.sound_speed;
      unstable_ = min(unstable_, kSoundCourant * cell_ / water_sound_);
    }
  }
  std::vector<int> used = scene.mantle.materials;
  for (const Fill& fill : scene.fills) used.push_back(fill.material);
  for (const int material : used) {
    const Bulk bulk = bulk_of(scene.materials[material]);
    if (bulk.elasticity.bulk == 0) continue;
    const double wave = bulk.elasticity.wave_speed(bulk.density);
    fastest_wave_ = max(fastest_wave_, wave);
    slowest_wave_ = min(slowest_wave_, wave);
    // A lone point's strain is an oscillator of frequency (2 / cell) sqrt(stiffness / density).
    const double stiffness = max(3 * bulk.elasticity.bulk, 2 * bulk.elasticity.shear);
    unstable_ = min(unstable_, cell_ * sqrt(bulk.density / stiffness));
  }
}

double StepLimits::natural() const { return kNaturalCourant * cell_ / slowest_wave_; }

double StepLimits::automatic(double speed) const {
  const double for_water =
      min(1 / (speed / (kFlowCourant * cell_) + 1 / natural_for_water()), viscous_step_);
  const double step =
      water_sound_ > 0 ? min(for_water, kSoundCourant * cell_ / (water_sound_ + speed)) : for_water;
  if (fastest_wave_ == 0) return step;
  const double for_solids =
      cell_ * min(kAutomaticCourant / fastest_wave_, kMovingCourant / (fastest_wave_ + speed));
  return has_water_ ? min(for_solids, step) : for_solids;
}

double StepLimits::natural_for_water() const { return kRippleCourant * sqrt(cell_ / gravity_); }

double StepLimits::kept_by_water(double step) const {
  return max(1 - step / natural_for_water(), 0.0);
}

// Each APIC transfer loses a little energy, so more steps would make a material more viscous.
// Keeping this fraction makes the loss a matter of time instead. All materials must keep the same,
// or momentum would not be conserved where they meet.
double StepLimits::kept_fraction(double step) const {
  return fastest_wave_ > 0 ? 1 - transfer_loss_ * min(step / natural(), 1.0) : 0;
}

}  // namespace scree::mpm

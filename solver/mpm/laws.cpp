#include "scree/solver/mpm/laws.hpp"

namespace scree::mpm {
namespace {

// Courant numbers of the pressure wave. Automatic steps are a little longer than the natural one,
// so that rounding them down seldom calls for the dearer transfer.
constexpr double kNaturalCourant = 1.0 / 3;
constexpr double kAutomaticCourant = 0.38;
// Of the wave and the material's own speed together.
constexpr double kMovingCourant = 0.55;

// Multiplies p sin(phi) + c cos(phi), so that the cone meets Mohr-Coulomb in the chosen test.
double cone_scale(double angle, FrictionMatch match) {
  if (match == FrictionMatch::kPlaneStrain) return 1;
  return 2 * std::numbers::sqrt3 / (3 - std::sin(radians(angle)));
}

double cone_slope(double angle, FrictionMatch match) {
  return cone_scale(angle, match) * std::sin(radians(angle));
}

}  // namespace

Law law_of(const Material& material) {
  const auto elasticity = Elasticity::from_young(material.young, material.poisson);
  if (material.model == Model::kElastic) return Elastic{elasticity};

  const double angle = material.friction_angle;
  const Sand sand{elasticity, cone_slope(angle, material.match),
                  cone_scale(angle, material.match) * material.cohesion * std::cos(radians(angle))};
  if (!material.fast_friction_angle) return sand;
  return RateSand{sand, cone_slope(*material.fast_friction_angle, material.match) - sand.slope,
                  material.inertial_number / (material.grain_size * sqrt(material.grain_density))};
}

Bulk bulk_of(const Material& material) {
  return std::visit(
      [&](const auto& law) {
        return Bulk{law.elasticity, material.density, law.lateral_stress_ratio()};
      },
      law_of(material));
}

StepLimits::StepLimits(const Scene& scene) : cell_(scene.grid.cell) {
  for (const Fill& fill : scene.fills) {
    const Bulk bulk = bulk_of(scene.materials[fill.material]);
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
  return cell_ * min(kAutomaticCourant / fastest_wave_, kMovingCourant / (fastest_wave_ + speed));
}

// Each APIC transfer loses a little energy, so more steps would make a material more viscous.
// Keeping this fraction makes the loss a matter of time instead. All materials must keep the same,
// or momentum would not be conserved where they meet.
double StepLimits::kept_fraction(double step) const { return max(1 - step / natural(), 0.0); }

}  // namespace scree::mpm

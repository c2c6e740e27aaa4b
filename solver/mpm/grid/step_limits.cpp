#include "scree/solver/mpm/grid/step_limits.hpp"

#include "scree/solver/mpm/points/point_material.hpp"

namespace scree::mpm {
namespace {

// The Courant numbers of the pressure wave. An automatic step is a little longer than the natural
// one, so that rounding it down seldom calls for the FLIP blend, which costs more.
constexpr double kNaturalCourant = 1.0 / 3;
constexpr double kAutomaticCourant = 0.38;
// The Courant number of the wave and the material's own speed together.
constexpr double kMovingCourant = 0.55;
// The Courant numbers of sound in water, of its flow, and of the shortest waves on its surface.
constexpr double kSoundCourant = 0.3, kFlowCourant = 0.7, kRippleCourant = 0.25;
// The step, as a share of the time in which momentum diffuses across a cell.
constexpr double kViscousNumber = 0.1;

}  // namespace

StepLimits::StepLimits(const Scene& scene)
    : cell_(scene.grid.cell),
      transfer_loss_(scene.grid.transfer_loss),
      has_water_(scene.water() >= 0),
      gravity_(max(norm(scene.run.gravity), norm(RunSettings{}.gravity))),
      given_dt_(scene.grid.step.value_or(0)) {
  if (has_water_) {
    const Material& material = scene.materials[scene.water()];
    const Water& water = *material.as<Water>();
    viscous_dt_ = kViscousNumber * square(cell_) * material.density / water.viscosity;
    critical_dt_ = min(2 * viscous_dt_, 4 * water_reference_dt());
    if (water.pressure == PressureMethod::kExplicit) {
      water_sound_ = water.sound_speed;
      critical_dt_ = min(critical_dt_, kSoundCourant * cell_ / water_sound_);
    }
  }
  std::vector<int> used = scene.mantle.materials;
  for (const Fill& fill : scene.fills) used.push_back(fill.material);
  for (const int index : used) {
    const PointMaterial solid(scene, index);
    if (solid.elasticity.bulk == 0) continue;
    const double wave = solid.elasticity.wave_speed(solid.density);
    fastest_wave_ = max(fastest_wave_, wave);
    slowest_wave_ = min(slowest_wave_, wave);
    // A lone point's strain is an oscillator of frequency (2 / cell) sqrt(stiffness / density).
    const double stiffness = max(3 * solid.elasticity.bulk, 2 * solid.elasticity.shear);
    critical_dt_ = min(critical_dt_, cell_ * sqrt(solid.density / stiffness));
  }
}

double StepLimits::reference_dt() const { return kNaturalCourant * cell_ / slowest_wave_; }

double StepLimits::cfl_dt(double speed) const {
  const double for_water =
      min(1 / (speed / (kFlowCourant * cell_) + 1 / water_reference_dt()), viscous_dt_);
  const double dt =
      water_sound_ > 0 ? min(for_water, kSoundCourant * cell_ / (water_sound_ + speed)) : for_water;
  if (fastest_wave_ == 0) return dt;
  const double for_solids =
      cell_ * min(kAutomaticCourant / fastest_wave_, kMovingCourant / (fastest_wave_ + speed));
  return has_water_ ? min(for_solids, dt) : for_solids;
}

double StepLimits::water_reference_dt() const { return kRippleCourant * sqrt(cell_ / gravity_); }

// Each APIC transfer loses a little energy, so more steps would make a material more viscous. With
// this share of FLIP, the loss depends on the time and not on the number of steps. All solids must
// have the same share, or momentum would not be conserved where they meet.
double StepLimits::flip_fraction(double dt) const {
  return fastest_wave_ > 0 ? 1 - transfer_loss_ * min(dt / reference_dt(), 1.0) : 0;
}

}  // namespace scree::mpm

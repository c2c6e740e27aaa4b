#include "scree/solver/mpm/points/laws.hpp"

namespace scree::mpm {
namespace {

// Multiplies p sin(phi) + c cos(phi), so that the cone meets Mohr-Coulomb in the chosen test.
double cone_scale(double angle, MohrCoulombMatch match) {
  if (match == MohrCoulombMatch::kPlaneStrain) return 1;
  return 2 * std::numbers::sqrt3 / (3 - std::sin(radians(angle)));
}

double cone_slope(double angle, MohrCoulombMatch match) {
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
  MuIRheology sand{{elasticity, cone_slope(angle, material.match), intercept(material.cohesion)}};
  if (material.fast_friction_angle) {
    sand.rise = cone_slope(*material.fast_friction_angle, material.match) - sand.slope;
    sand.rate_scale =
        material.inertial_number / (material.grain_size * sqrt(material.grain_density));
  }
  if (material.damp_cohesion > 0 || material.dilatancy > 0 || material.viscous_friction > 0) {
    return DilatantSand{sand,
                        intercept(material.damp_cohesion),
                        material.packing(),
                        material.critical_packing,
                        material.dilatancy,
                        material.viscous_friction * viscosity,
                        material.viscous_loosening * viscosity};
  }
  if (material.fast_friction_angle) return sand;
  return static_cast<const DruckerPrager&>(sand);
}

}  // namespace

MatsuokaNakai soil_of(const Material& material) {
  const double wetter = material.moisture - material.tested_moisture.value_or(material.moisture);
  const double left = std::exp2(-wetter / material.halving_moisture);
  return MatsuokaNakai::of(Elasticity::from_young(material.young, material.poisson),
                           tan(radians(material.friction_angle)), left * material.cohesion,
                           left * material.yield_pressure, material.compressibility,
                           material.air());
}

Law law_of(const Material& material, double viscosity) {
  if (material.model == Model::kSoil) return soil_of(material);
  if (material.model == Model::kWater) return NewtonianFluid{material.density, material.viscosity};
  if (material.is_fixed) return FixedSkeleton{};
  return solid_law(material, viscosity);
}

BulkProperties bulk_of(const Material& material) {
  BulkProperties bulk{.density = material.moist_density(),
                      .is_water = material.model == Model::kWater};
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

}  // namespace scree::mpm

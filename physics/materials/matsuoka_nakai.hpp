// Soil: the yield surface of Matsuoka and Nakai 1974, which has Mohr-Coulomb's strength in triaxial
// compression and extension, under a flat cap that rises as the soil compacts.
#pragma once

#include "scree/physics/materials/drucker_prager.hpp"
#include "scree/physics/plan.hpp"

namespace scree {

// Its slope is tan(phi), and its intercept the cohesion.
struct MatsuokaNakai : DruckerPrager {
  double yield_pressure = 0;   // Pa, before any compaction
  double compressibility = 0;  // the compaction that raises that by a factor of e
  double most_compaction = 0;  // at which no air is left
  double roundness = 0, lode_scale = 0;

  static MatsuokaNakai of(Elasticity elasticity, double friction, double cohesion,
                          double yield_pressure, double compressibility, double air) {
    const double k = 9 + 8 * square(friction);
    return {{elasticity, friction, cohesion},
            yield_pressure,
            compressibility,
            -log(1 - air),
            sqrt(8 / (k - 3)),
            k * sqrt(k - 9) / pow(k - 3, 1.5)};
  }

  // sqrt(J2) at yield, over p tan(phi) + c. The surface I1 I2 / I3 = k is a cubic in that, whose
  // root is cos(acos(-z) / 3). A fit and one Newton step find it without a branch.
  SCREE_INLINE double lode_factor(const Sym3& distortion) const {
    constexpr double kNotZero = 1e-90;
    const double second = 0.5 * norm_squared(distortion);
    const double lode = -1.5 * std::numbers::sqrt3 * determinant(full(distortion)) /
                        (second * sqrt(second) + kNotZero);
    const double z = lode_scale * clamp(lode, -1.0, 1.0), w = sqrt(0.5 * (1 - z));
    double root = 0.5 + w * (std::numbers::inv_sqrt3 + w * (-0.1007 + w * 0.0233));
    root -= (root * (4 * root * root - 3) + z) / (12 * root * root - 3);
    return roundness * 0.5 * std::numbers::sqrt3 / root;
  }

  // The exponential is a Pade approximant raised to the 16th power, so that it vectorises.
  SCREE_INLINE double cap(double compaction) const {
    const double x = min(compaction / (16 * compressibility), 3.0), even = 1 + x * x * (1.0 / 12);
    return yield_pressure * square(square(square(square((even + 0.5 * x) / (even - 0.5 * x)))));
  }

  // `compaction` is the logarithm of the volume lost for good. Once the air is gone, the water in
  // the pores bears the pressure above the cap, and that adds no friction.
  SCREE_INLINE MaterialState return_map(const MaterialState& state, double& compaction) const {
    Trial trial = split(state, intercept);
    const double room = max(most_compaction - compaction, 0.0);
    double lost = 0, borne = cap(compaction);
    SCREE_UNROLL
    for (int newton = 0; newton < 2; ++newton) {
      const double excess = trial.pressure - elasticity.bulk * lost - borne;
      lost = clamp(lost + excess / (elasticity.bulk + borne / compressibility), 0.0, room);
      borne = cap(compaction + lost);
    }
    compaction += lost;
    trial.dilation += lost;
    trial.pressure = min(trial.pressure - elasticity.bulk * lost, borne);
    return trial.scaled_to(lode_factor(trial.distortion) * strength(trial));
  }

  // Jaky's 1 - sin(phi).
  double lateral_stress_ratio() const { return 1 - slope / sqrt(1 + square(slope)); }

  // Under so much weight on each m2 in plan, on an endless slope with that upward normal. The
  // stress along the slope rises with its steepness to that which bears the most shear.
  Sym3 stress_in_slope(double weight, Vec3 normal) const {
    const double steepness = 1 / square(normal.z) - 1, at_rest = lateral_stress_ratio();
    const double used = steepness > 0 ? min(steepness / square(slope), 1.0) : 0;
    const double ratio = at_rest + used * (1 + 2 * min(steepness, square(slope)) - at_rest);
    const double pressing = weight * square(normal.z);
    const Vec3 shear = weight * normal.z * across(Vec3{0, 0, -1}, normal);
    return plus_transpose(outer(shear, normal)) -
           pressing * plus_isotropic((1 - ratio) * upper(outer(normal, normal)), ratio);
  }
  // Its strength there over the shear on it, or its cap over the pressure, whichever is less.
  double safety_in_slope(double weight, Vec3 normal) const {
    return min(
        (intercept + slope * weight * square(normal.z)) / (weight * normal.z * norm(plan(normal))),
        -3 * yield_pressure / trace(stress_in_slope(weight, normal)));
  }
};

}  // namespace scree

// The drag on a body that is too small for the grid to resolve the flow around it.
#pragma once

#include <numbers>

#include "scree/physics/fluids/water.hpp"

namespace scree {

// A sphere moves through a plastic solid under this many times the shear strength over its cross
// section. That is the yield number of 0.143 of Beris, Tsamopoulos, Armstrong and Brown (1985).
inline constexpr double kSphereBearingFactor = 14;
// The same for a cylinder. It lies between the factors of a smooth and a rough pile.
inline constexpr double kCylinderBearingFactor = 10.5;
// Beyond that, a granular solid adds this times its density and the square of the speed. A sphere
// in glass beads has 1.03 (Katsuragi and Durian 2007).
inline constexpr double kInertialFactor = 1;

// The force over the speed, in N s/m, by the law of Haider and Levenspiel (1989). The diameter is
// that of the sphere of equal volume, and the sphericity is that sphere's surface over the body's.
SCREE_FUNCTION double drag_per_speed(const NewtonianFluid& fluid, double diameter,
                                     double sphericity, double speed) {
  const double s = sphericity, viscosity = max(fluid.viscosity, 1e-12);
  const double reynolds = fluid.density * speed * diameter / viscosity;
  // Their fit to all shapes is scaled so that it meets their closer one to spheres.
  const double transitional = 0.1806 * exp(4.0095 + s * (-6.4581 + 2.4486 * s));
  const double newtonian = 0.4251 * exp(5.7321 + s * (-13.8944 + s * (18.4222 - 10.2599 * s)));
  const double onset = 6881 * exp(-7.4117 + s * (12.2584 + s * (-20.7322 + 15.8855 * s)));
  return 3 * kPi * viscosity * diameter *
         (1 + transitional * pow(reynolds, 0.0894 + 0.5565 * s) +
          newtonian / 24 * square(reynolds) / (reynolds + onset));
}

// How many times greater the drag is among other bodies that take up this share of the volume
// (Di Felice 1994). The speed is the superficial one.
SCREE_FUNCTION double hindrance(const NewtonianFluid& fluid, double diameter, double speed,
                                double solid_fraction) {
  constexpr double kDensest = 0.64;
  if (solid_fraction <= 0) return 1;
  const double reynolds = fluid.density * speed * diameter / max(fluid.viscosity, 1e-12);
  const double exponent =
      3.7 - 0.65 * exp(-square(1.5 - log(max(reynolds, 1e-6)) / std::numbers::ln10) / 2);
  return pow(1 - min(solid_fraction, kDensest), -exponent);
}

// A body drags the grid's fluid along, and so sees too little slip there. This is the force over
// the speed that it induces at its own place, for a Gaussian spread of that width in m. It joins
// the limits of Stokes and of Oseen.
SCREE_INLINE double self_resistance(const NewtonianFluid& fluid, double width, double speed) {
  return 3 * kPi * sqrt(2 * kPi) * fluid.viscosity * width +
         4 * kPi * square(width) * fluid.density * speed;
}

// The drag coefficient of a long cylinder across a flow, below the drag crisis.
inline constexpr double kCylinderDrag = 1.1;

// The share of a speed that is left after a step, with a constant and a quadratic deceleration.
// They are given as the speed that the first takes, and the share that the second takes of 1 m/s.
SCREE_INLINE double share_left(double speed, double constant, double quadratic) {
  return speed > constant ? (speed - constant) / (speed * (1 + quadratic * speed)) : 0;
}

}  // namespace scree

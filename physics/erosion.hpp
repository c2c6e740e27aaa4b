// The laws of an eroding particle, after Hartley et al. (2024). They are made to shape landforms,
// and their coefficients are not properties of any real rock or water.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree::erosion {

struct Medium {
  double density;    // kg/m3
  double viscosity;  // Pa s
};

SCREE_INLINE constexpr Medium air() { return {1.2, 1.8e-5}; }
SCREE_INLINE constexpr Medium water() { return {1000, 1e-3}; }

// The initial values are the case file's defaults.
struct ParticleLaw {
  double density = 1000;
  double grain = 5e-4;     // m, the diameter that the drag acts on
  double capacity = 0.01;  // the greatest load, as a share of its volume
  double restitution = 0;
  double friction = 0;
  double erosion = 1e-3;  // share of its volume at a hit, for each root of m/s
  double threshold = 0;   // m/s
  double deposition = 0;  // share of its volume at a hit, for each m/s of settling speed

  SCREE_INLINE Vec3 buoyant(Vec3 gravity, Medium medium) const {
    return (1 - medium.density / density) * gravity;
  }
  // The time in which Stokes drag brings the particle to the medium's velocity, in s.
  SCREE_INLINE double response_time(Medium medium) const {
    return density * square(grain) / (18 * medium.viscosity);
  }
  // Hindered settling (Richardson and Zaki 1954). The load is a share of the particle's volume.
  SCREE_INLINE static double hindrance(double load) { return pow(1 - load, 4.65); }
  // Both return a share of the particle's volume for one hit. Shear grows as the root of the speed.
  SCREE_INLINE double detached(double speed, double load) const {
    return min(erosion * max(sqrt(speed) - sqrt(threshold), 0.0), capacity - load);
  }
  SCREE_INLINE double deposited(double settling_speed, double load) const {
    return min(deposition * settling_speed, load);
  }

  SCREE_INLINE Vec3 rebound(Vec3 velocity, Vec3 normal) const {
    const double approach = -dot(velocity, normal);
    if (approach <= 0) return velocity;
    const Vec3 along = across(velocity, normal);
    const double kept = max(norm(along) - friction * (1 + restitution) * approach, 0.0);
    return kept * unit(along) + restitution * approach * normal;
  }
};

// The volume of the hemisphere that a particle of this radius strikes out.
SCREE_INLINE double volume_of_particle(double radius) {
  return 2 * kPi / 3 * radius * radius * radius;
}

struct DragStep {
  Vec3 way, velocity;
};

// Integrates linear drag exactly, so the velocity relaxes towards `terminal` in any step.
SCREE_INLINE DragStep integrate_drag(Vec3 velocity, Vec3 terminal, double response_time,
                                     double step) {
  // After 38 response times, the exponential is below round-off.
  const double gained = step > 38 * response_time ? 1 : -std::expm1(-step / response_time);
  const Vec3 lag = velocity - terminal;
  return {step * terminal + response_time * gained * lag, velocity - gained * lag};
}

}  // namespace scree::erosion

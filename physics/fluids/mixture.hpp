// A two-phase mixture: a solid skeleton and the water in its pores, over one step. The drag between
// them is implicit, so any permeability is stable.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

// The Darcy-Forchheimer law. The pressure gradient that drives a flux U through a bed is
// (viscous x viscosity + inertial x density x |U|) U.
struct DarcyForchheimer {
  double viscous = 0;   // 1/m2
  double inertial = 0;  // 1/m

  // The viscous term is that of Kozeny and Carman, and the inertial one that of Ergun (1952).
  // `packing` is the share of the bed that is solid.
  SCREE_INLINE static DarcyForchheimer of_bed(double packing, double grain_size) {
    const double pores = 1 - packing, term = packing / (pores * pores * pores * grain_size);
    return {180 * term * packing / grain_size, 1.75 * term};
  }
};

// The saturation of a solid, given that of the pores around it. A bed that drains stays damp.
SCREE_INLINE double saturation_after(double before, double around) {
  constexpr double kResidualSaturation = 0.3;
  return max(around, min(before, double{kResidualSaturation}));
}

// Impulses and masses are for a unit of volume.
struct Mixture {
  double solid = 0;               // share of the volume
  double solid_inverse_mass = 0;  // m3/kg; 0 if there is no solid, or if it is held
  double water_inverse_mass = 0;  // m3/kg
  double drag_impulse = 0;        // for each m/s of slip that is left at the end of the step

  struct Impulses {
    Vec3 sand, water;
  };

  // `push` is minus the step times the pressure's gradient, less the hydrostatic one.
  SCREE_INLINE Impulses impulses(Vec3 sand, Vec3 water, Vec3 push) const {
    const Vec3 slip = water - sand + slip_by_push() * push;
    const Vec3 drag = implicit_drag() * slip;
    return {solid * push + drag, (1 - solid) * push - drag};
  }
  // The volume flux of both phases together, in m/s, if no pressure acted.
  SCREE_INLINE Vec3 flux(Vec3 sand, Vec3 water) const {
    return solid * sand + (1 - solid) * water - slip_by_push() * implicit_drag() * (water - sand);
  }
  // The flux that a unit push adds.
  SCREE_INLINE double mobility() const {
    return square(solid) * solid_inverse_mass + square(1 - solid) * water_inverse_mass -
           implicit_drag() * square(slip_by_push());
  }

  SCREE_INLINE double slip_by_push() const {
    return (1 - solid) * water_inverse_mass - solid * solid_inverse_mass;
  }
  SCREE_INLINE double implicit_drag() const {
    return drag_impulse / (1 + drag_impulse * (solid_inverse_mass + water_inverse_mass));
  }
};

}  // namespace scree

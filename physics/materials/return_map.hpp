// The return map, and the base of every solid's law.
//
// In each step the solver adds the whole deformation to the elastic strain. The law's return_map
// then takes that trial state back to the yield surface (Simo and Hughes 1998). The one here is the
// identity. Sand's are in mohr_coulomb.hpp, drucker_prager.hpp and sand.hpp, and every other
// material has its own in its file. A return map without branches or calls is vectorised.
#pragma once

#include "scree/physics/materials/hencky.hpp"

namespace scree {

// A point that flies alone keeps its velocity gradient, and would gain volume without end. This
// limits the logarithm of that gain.
inline constexpr double kMostExpansion = 2;

// The step over which a return map is taken.
struct Increment {
  double dt = 0;               // s
  Mat3 velocity_gradient;      // 1/s
  double stiffness_share = 1;  // as the law gave it before the step
};

// The law of a solid that never yields. Stresses are Kirchhoff's, with tension positive.
struct HenckyElastic {
  struct State {
    Sym3 strain;

    SCREE_INLINE void each_variable(auto&& visit) { visit("strain", strain); }
  };

  // These moduli set the time step, so a law must never be stiffer.
  Elasticity elasticity;

  // The share of those moduli that acts in the next step. The strain then stands for the stress,
  // and is less than the true one.
  SCREE_INLINE static double stiffness_share(const Sym3& /*strain*/) { return 1; }
  SCREE_INLINE static State return_map(const State& trial, const Increment& /*step*/) {
    return trial;
  }
  SCREE_INLINE Sym3 stress(const auto& state) const { return elasticity.stress(state.strain); }
  // In J for each m3 of undeformed volume.
  SCREE_INLINE double energy(const auto& state) const { return elasticity.energy(state.strain); }
  // Gives a new point the state in which it bears this stress.
  SCREE_INLINE void initialise(auto& state, const Sym3& initial_stress) const {
    state.strain = elasticity.strain(initial_stress);
  }
  // K0, the horizontal over the vertical stress with which a wide bed starts.
  double lateral_stress_ratio() const {
    return (3 * elasticity.bulk - 2 * elasticity.shear) /
           (3 * elasticity.bulk + 4 * elasticity.shear);
  }
};

template <class Law>
concept SolidLaw = std::is_base_of_v<HenckyElastic, Law>;

}  // namespace scree

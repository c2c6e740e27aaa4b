// The material laws that points can have.
#pragma once

#include <variant>

#include "scree/physics/fluids/newtonian.hpp"
#include "scree/physics/materials/dilatant_sand.hpp"
#include "scree/physics/materials/elastic.hpp"
#include "scree/physics/materials/fixed.hpp"
#include "scree/physics/materials/matsuoka_nakai.hpp"
#include "scree/solver/mpm/points/bin.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::mpm {

template <class... Listed>
std::variant<DruckerPrager, MuIRheology, DilatantSand, MatsuokaNakai, Elastic, FixedSkeleton,
             NewtonianFluid, Listed...>
    any_law(LawSet<Listed...>);

// A law of a solid that moves has an `elasticity`, a `yield` that returns a trial state to its
// surface, and a `lateral_stress_ratio`.
using Law = decltype(any_law(ListedSolids()));

// The viscosity is that of the water that sand may meet.
Law law_of(const Material& material, double viscosity = 0);

// Of a material whose model is soil, at its moisture.
MatsuokaNakai soil_of(const Material& material);

// Can its grains part?
inline bool opens(const Law& law) {
  return std::visit(
      []<class Chosen>(const Chosen&) { return std::is_base_of_v<DruckerPrager, Chosen>; }, law);
}

// What all laws share, for kernels that span materials.
struct BulkProperties {
  Elasticity elasticity;
  double density;
  double lateral_stress_ratio = 0;
  double packing = 1, grain_size = 0;
  bool is_water = false;

  template <int Lanes>
  SCREE_INLINE double pressure_of(const BinOf<Lanes>& bin, int lane) const {
    return is_water ? bin.rows[kWaterPressure][lane] : elasticity.pressure(bin.state(lane).strain);
  }
  template <int Lanes>
  SCREE_INLINE double packing_of(const BinOf<Lanes>& bin, int lane) const {
    return packing_after(packing, bin.rows[kDilated][lane]);
  }
};

BulkProperties bulk_of(const Material& material);

}  // namespace scree::mpm
